-- A file with more hospitals than patients, whose two columns were probably swapped. Its patients' identifiers would be
-- published as hospitals. Only rows with both values count, and there must be 20 hospitals that no input lists.
with pairs as (
    select file_id, hospital, patient_hash from episode_rows
    where hospital is not null and patient_hash is not null
),

hospitals as (
    select file_id, count(*) as hospitals
    from (select distinct file_id, hospital from pairs) as named
    anti join hospital_rows using (hospital)
    group by file_id
    having count(*) >= 20
),

patients as (
    select file_id, count(distinct patient_hash) as patients from pairs
    group by file_id
)

select
    format(
        '{}: hospital looks like a patient''s identifier, because it has {:,} different values and patient_id has only '
        || '{:,}. Check whether the two columns are swapped. If the hospitals are real, list them in the hospitals '
        || 'input.',
        file, hospitals.hospitals, patients.patients
    ) as problem
from hospitals
inner join patients using (file_id)
inner join input_files using (file_id)
where hospitals.hospitals > patients.patients
order by file
limit 5
