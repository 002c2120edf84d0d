-- Candidates whose `died` is empty, where the outcome or the survivors' stay depends on it. An empty value is never a
-- survivor. For a death within so many days, a known date of death settles the outcome without it.
-- Source: this project.
with outcomes_that_need_it as (
    select indicator from used_columns
    where column_name = 'died' and used_by = 'outcome' and required
)

select indicator, 'died is empty' as rule, true as is_empty_value, case_key
from candidates
inner join cohort_definitions using (indicator)
inner join outcome_definitions using (indicator)
left join patient_deaths using (patient_id)
where
    died is null
    and (
        indicator in (select indicator from outcomes_that_need_it)
        or (outcome.kind = 'death_within' and died_on is null)
        or discharged - admitted < cohort.min_stay_if_survived
    )
