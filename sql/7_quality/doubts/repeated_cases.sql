-- Cases that look like a second copy of another, sent again under a new episode_id: the same patient, hospital and
-- dates. Hashes are compared first, in a fraction of the time and memory.
with repeated_hashes as (
    select hash(indicator, patient_id, discharged) as case_hash
    from cases
    where patient_id is not null and admitted is not null
    group by case_hash
    having count(*) > 1
)

select case_key, indicator, hospital, episode_id
from cases
where
    patient_id is not null and admitted is not null
    and hash(indicator, patient_id, discharged) in (select case_hash from repeated_hashes)
qualify row_number() over (
    partition by indicator, patient_id, hospital, admitted, discharged, age, observed order by episode_id
) > 1
