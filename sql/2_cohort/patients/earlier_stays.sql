-- With last_stay_only, the stays that are survivors because a later one takes the patient's death. A stay that a
-- clinical rule excludes takes none. One that lacks a value, or lies outside the dates, still does: its death is not
-- an earlier hospital's.
-- Source: England's SHMI gives each death to the last stay in its cohort.
-- Empty unless an indicator uses: outcome.last_stay_only.
with ruled_out as (
    select case_key from episode_rules
    where is_empty_value is not true and ltrim(file, '0123456789_') not in ('period', 'exclude_dates', 'follow_up')
)

select case_key
from outcome_definitions
inner join candidates using (indicator)
inner join patient_deaths using (patient_id)
anti join ruled_out using (case_key)
where outcome.last_stay_only and coalesce(admitted, discharged) <= died_on
qualify row_number() over (
    partition by indicator, patient_id
    order by died is true desc, discharged desc, admitted desc, episode_id desc
) > 1
