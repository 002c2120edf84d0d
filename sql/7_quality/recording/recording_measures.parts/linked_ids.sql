-- The share of candidates whose patient_id finds a registered death or another stay, at any time.
-- Needs: patient_id.
select indicator, unit, month, 'patient_id' as column_name, count(*) as cases, count_if(has_link) as total
from linked_candidates
anti join shared_patient_ids using (patient_id)
group by indicator, unit, month
