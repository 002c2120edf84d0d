-- The episodes with one of the indicator's procedures, in any position.
-- Source: this project. No built-in indicator has such a rule.
-- Empty unless an indicator uses: cohort.procedures.
select distinct indicator, episode_key
from episode_procedures
inner join procedure_matches using (code)
where zeros = ''
