-- Candidates with no patient_id, or one that cannot be one person's (see shared_patient_ids), where a rule, a look-back
-- or the outcome follows the patient.
-- Source: this project.
-- Empty unless an indicator uses: patient_id.
select
    indicator,
    if(patient_id is null, 'patient_id is empty', 'patient_id cannot be one person''s') as rule,
    true as is_empty_value,
    case_key
from linking_indicators
inner join candidates using (indicator)
where patient_id is null or patient_id in (select patient_id from shared_patient_ids)
