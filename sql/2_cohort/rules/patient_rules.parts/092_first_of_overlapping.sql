-- For first_in_years, candidates admitted while an earlier candidate of the patient was still in hospital, as after a
-- transfer. The look-back misses that earlier one, since it had not ended. They leave under the same words.
-- Source: this project.
-- Empty unless an indicator uses: cohort.first_in_years.
with remaining as (
    select indicator, case_key, patient_id, episode_id, admitted, discharged, cohort.first_in_years
    from cohort_definitions
    inner join outcome_definitions using (indicator)
    inner join candidates using (indicator)
    anti join episode_rules using (case_key)
    where cohort.first_in_years is not null and outcome.kind <> 'readmission'
)

select
    indicator,
    'had the diagnosis in the previous ' || if(first_in_years = 1, 'year', first_in_years || ' years') as rule,
    case_key
from remaining
qualify
    admitted < max(discharged) over (
        partition by indicator, patient_id order by admitted, discharged, episode_id
        rows between unbounded preceding and 1 preceding
    )
