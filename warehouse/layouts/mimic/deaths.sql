-- One row per patient known to have died. MIMIC-IV follows each for a year after their last discharge.
select subject_id as patient_id, dod as died_on
from patients
where dod is not null
