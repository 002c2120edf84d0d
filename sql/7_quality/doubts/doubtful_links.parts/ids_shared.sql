-- Candidates whose patient_id cannot be one person's. They are left out, and their patients' other stays lose them.
-- Needs: patient_id.
select
    indicator,
    case_key,
    'shared_patient_ids' as kind,
    format(
        'had a patient identifier that cannot be one person''s, as {}{}. It links nothing, and is left out',
        reason, if(may_be_shown, format(' ("{}")', left(min(patient_id) over same_reason, 40)), '')
    ) as fault
from linked_candidates
inner join shared_patient_ids using (patient_id)
window same_reason as (partition by hospital, reason)
