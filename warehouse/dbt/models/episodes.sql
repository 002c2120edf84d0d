-- One row per episode, under vladdb's column names. In dbt, this model takes the place of ../../episodes.sql.
select
    episode_no as episode_id,
    link_id as patient_id,
    campus as hospital,
    sep_ward as ward,
    adm_date as admitted,
    sep_date as discharged,
    age_years as age,
    sex_code as sex,
    main_diag as principal_diagnosis,
    other_diags as secondary_diagnoses,
    case
        when upper(trim(sep_mode)) in ('DIED') then 'yes'
        when upper(trim(sep_mode)) in ('HOME', 'TRANSFER') then 'no'
        when trim(sep_mode) <> '' then 'unlisted code ' || sep_mode
    end as died,
    upper(trim(sep_mode)) = 'TRANSFER' as transfer_out,
    upper(trim(adm_source)) = 'TRANSFER' as transfer_in,
    upper(trim(care_type)) = 'ACUTE' as acute,
    upper(trim(adm_type)) = 'EMERGENCY' as emergency,
    upper(trim(adm_type)) = 'DAY_CASE' as day_case,
    lower(usual_accom) as residence,
    lower(sep_specialty) as specialty
from {{ source('extract', 'admissions') }}
