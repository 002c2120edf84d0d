-- The episodes with one of the indicator's procedures, in any position. A code or range matches by prefix, in any
-- coding system.
-- Source: this project. No built-in indicator has such a rule.
-- Needs: cohort.procedures.
with codes as (
    select distinct code from episode_procedures
),

listed_codes as (
    select distinct indicator, code
    from codes
    inner join procedure_ranges on code >= first_code and left(code, length(last_code)) <= last_code
)

select distinct indicator, episode_key
from episode_procedures
inner join listed_codes using (code)
