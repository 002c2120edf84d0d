-- The candidates that share a patient, a hospital and a day of admission with another. Hashes are compared first, in a
-- fraction of the time and memory.
with repeated_hashes as (
    select hash(indicator, patient_id, hospital, admitted) as admission_hash
    from candidates
    where patient_id is not null and admitted is not null
    group by admission_hash
    having count(*) > 1
)

select case_key, indicator, episode_id, patient_id, hospital, admitted, discharged, age, died
from candidates
where
    patient_id is not null and admitted is not null
    and hash(indicator, patient_id, hospital, admitted) in (select admission_hash from repeated_hashes)
