-- Of the episodes that pass principal_diagnosis_rule, those with one of the indicator's procedures in any position, or
-- all of them if it names none. A code or range matches by prefix, in any coding system.
-- Source: this project. No built-in indicator has such a rule.
with codes as (
    select distinct code from episode_procedures
),

listed_codes as (
    select distinct indicator, code
    from codes
    inner join procedure_ranges on code >= first_code and left(code, length(last_code)) <= last_code
),

with_procedure as (
    select distinct indicator, episode_key
    from episode_procedures
    inner join listed_codes using (code)
    semi join principal_diagnosis_rule using (indicator, episode_key)
)

select indicator, 'no procedure in ' || array_to_string(cohort.procedures, ', ') as rule, episode_key
from cohort_definitions
left join with_procedure using (indicator)
where cohort.procedures is not null

union all

select indicator, null as rule, episode_key
from cohort_definitions
inner join principal_diagnosis_rule using (indicator)
where cohort.procedures is null
