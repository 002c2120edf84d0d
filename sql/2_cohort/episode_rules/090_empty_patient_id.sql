-- Candidates with no patient_id, where a rule, a look-back or the outcome follows the patient.
-- Source: this project.
select distinct indicator, 'patient_id is empty' as rule, true as is_empty_value, case_key
from used_columns
inner join candidates using (indicator)
where column_name = 'patient_id' and required and patient_id is null
