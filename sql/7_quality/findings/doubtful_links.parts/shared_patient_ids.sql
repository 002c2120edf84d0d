-- An id is a placeholder (`9999999999`, `unknown`) or rounded (`1.23E+11`), or its stays have both sexes, years of
-- birth over 3 apart (11 if the ages may be bands), deaths on three days, or twice the nights that their dates allow.
-- The id links nothing, and its episodes are no cases of an indicator that follows patients.
-- Needs: patient_id.
select
    indicator,
    case_key,
    format(
        'had a patient identifier that cannot be one person''s, as {}{}. It links nothing, and is left out',
        reason, if(may_be_shown, format(' ("{}")', left(min(patient_id) over same_reason, 40)), '')
    ) as fault,
    'Mend patient_id at its source, or make it empty.' as advice
from linked_candidates
inner join shared_patient_ids using (patient_id)
window same_reason as (partition by hospital, reason)
