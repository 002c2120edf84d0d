-- Candidates with one of the listed diagnoses in any position, principal or secondary, whenever it arose.
-- Source: this project. No built-in indicator has such a rule.
-- Empty unless an indicator uses: cohort.exclude_diagnoses.
with with_diagnosis as (
    select distinct indicator, case_key
    from episode_codes
    inner join code_matches using (code)
    inner join candidates using (indicator, episode_key)
    where used_by = 'cohort.exclude_diagnoses'
)

select indicator, 'has a diagnosis in ' || array_to_string(cohort.exclude_diagnoses, ', ') as rule, case_key
from cohort_definitions
left join with_diagnosis using (indicator)
where cohort.exclude_diagnoses is not null
