-- One row per indicator, form of patient_id (such as AA9999, given as `unit`) and month, with its stays (`cases`) and
-- those (`total`) whose patient_id finds a registered death or another stay. A form that seldom does is probably
-- written differently in the other records. recording_changes compares each form with the others.
-- Empty unless an indicator uses: patient_id.
select indicator, id_form as unit, month, 'patient_id' as column_name, count(*) as cases, count_if(has_link) as total
-- These are the stays with the indicator's diagnosis and a patient_id, before any exclusion.
from linked_candidates
-- An identifier that several people share would match by accident.
anti join shared_patient_ids using (patient_id)
group by indicator, id_form, month
