-- One row per indicator, hospital and month, with the stays whose patient_id finds a registered death or another stay,
-- at any time. Where few do, the identifiers are probably faulty, and deaths or readmissions are being missed.
-- Needs: patient_id.
select indicator, unit, month, 'patient_id' as column_name, count(*) as cases, count_if(has_link) as total
from linked_candidates
anti join shared_patient_ids using (patient_id)
group by indicator, unit, month
