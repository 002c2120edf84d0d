-- One row per case: a candidate that fails no rule. An outcome that is unknown, not merely absent, has failed one.
with events as (
    select case_key from outcomes
    anti join earlier_stays using (case_key)
    where observed
)

select
    case_key,
    indicator,
    episode_key,
    episode_id,
    patient_id,
    hospital,
    unit,
    admitted,
    discharged,
    age,
    died,
    principal_code,
    secondary_codes,
    is_palliative,
    (events.case_key is not null)::integer as observed
from candidates
anti join failures using (case_key)
left join events using (case_key)
