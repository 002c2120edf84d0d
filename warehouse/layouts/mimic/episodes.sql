-- One row per hospital admission in MIMIC-IV. An admission coded in ICD-9 has no principal diagnosis here, since
-- ICD-9's E and V codes would be taken for ICD-10's.
with principal_diagnoses as (
    select hadm_id, min(icd_code) as icd_code
    from diagnoses_icd
    where icd_version = '10' and seq_num = '1'
    group by hadm_id
)

select
    hadm_id as episode_id,
    subject_id as patient_id,
    'BIDMC' as hospital,
    admittime as admitted,
    dischtime as discharged,
    -- anchor_age is the age in anchor_year. All who were over 89 then are given as 91.
    try_cast(anchor_age as integer) + year(try_cast(admittime as date)) - try_cast(anchor_year as integer) as age,
    gender as sex,
    icd_code as principal_diagnosis,
    hospital_expire_flag as died,
    admission_location = 'TRANSFER FROM HOSPITAL' as transfer_in,
    discharge_location = 'ACUTE HOSPITAL' as transfer_out,
    true as acute,
    admission_type not in ('ELECTIVE', 'SURGICAL SAME DAY ADMISSION', 'AMBULATORY OBSERVATION') as emergency
from admissions
left join patients using (subject_id)
left join principal_diagnoses using (hadm_id)
