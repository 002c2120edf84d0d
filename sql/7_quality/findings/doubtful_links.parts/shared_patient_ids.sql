-- One row per episode whose patient_id cannot be one person's. It is a placeholder (`9999999999`, `unknown`) or rounded
-- (`1.23E+11`), or its stays have both sexes, birth years over 3 apart (11 if ages may be bands), deaths on three days,
-- or twice the nights that their dates allow. Indicators that follow patients leave these episodes out.
-- Empty unless an indicator uses: patient_id.
select
    indicator,
    case_key,
    format(
        'had a patient identifier that cannot be one person''s, as {}{}. Such stays are left out',
        -- Only a placeholder or a rounded number may be shown, because it is no real patient's identifier.
        reason, if(may_be_shown, format(' ("{}")', left(min(patient_id) over same_reason, 40)), '')
    ) as fault,
    'Correct patient_id at its source, or make it empty.' as advice
from linked_candidates
-- This earlier step applies the tests above, and gives the `reason`.
inner join shared_patient_ids using (patient_id)
window same_reason as (partition by hospital, reason)
