-- One row per indicator, form of patient_id (such as AA9999, given as `unit`) and month, with the stays whose
-- patient_id finds a registered death or another stay. A form that seldom does is probably written differently in the
-- other records.
-- Needs: patient_id.
select indicator, id_form as unit, month, 'patient_id' as column_name, count(*) as cases, count_if(has_link) as total
from linked_candidates
anti join shared_patient_ids using (patient_id)
group by indicator, id_form, month
