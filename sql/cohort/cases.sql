-- One row per case: a candidate that passes every cohort rule.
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
    observed,
    numbers,
    labels
from candidates
anti join verdicts using (case_key)
