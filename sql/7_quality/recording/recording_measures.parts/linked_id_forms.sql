-- The same as linked_ids, with each form of patient_id in the place of a unit.
-- Needs: patient_id.
select indicator, id_form as unit, month, 'patient_id' as column_name, count(*) as cases, count_if(has_link) as total
from linked_candidates
anti join shared_patient_ids using (patient_id)
group by indicator, id_form, month
