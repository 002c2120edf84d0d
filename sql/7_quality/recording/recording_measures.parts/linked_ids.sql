-- One row per indicator, hospital and month, with its stays (`cases`) and those (`total`) whose patient_id finds a
-- registered death or another stay, at any time. Where few do, the identifiers are probably faulty, and deaths or
-- readmissions are being missed. recording_changes tests that share against other months and other hospitals.
-- Empty unless an indicator uses: patient_id.
select indicator, unit, month, 'patient_id' as column_name, count(*) as cases, count_if(has_link) as total
-- These are the stays with the indicator's diagnosis and a patient_id, before any exclusion.
from linked_candidates
-- An identifier that several people share would match by accident.
anti join shared_patient_ids using (patient_id)
group by indicator, unit, month
