-- Candidates whose patient is recorded as dead before the admission, where the outcome follows the patient afterwards.
-- With no date of admission, that of discharge stands in, unless the episode itself ended in death. A stay that begins
-- on the day of a death in hospital, and is left alive later, came after that death too.
-- Source: this project.
-- Empty unless an indicator uses: patient_id.
with followed as (
    select indicator from outcome_descriptions
    where followed_in is not null
),

dead_before as (
    select indicator, case_key
    from followed
    inner join candidates using (indicator)
    inner join patient_deaths using (patient_id)
    where
        died_on < coalesce(admitted, case when died is not true then discharged end)
        or (died_on = admitted and died_on < discharged and deaths_in_hospital > 0 and not died)
)

select indicator, 'death recorded before admission' as rule, case_key
from followed
left join dead_before using (indicator)
