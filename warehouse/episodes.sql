-- One row per episode: your extract's columns on the left, vladdb's names on the right.
-- A CSV source's columns are all text. Leave them so: vladdb parses dates, numbers, yes/no and sex afterwards, and
-- lists the rows that it cannot read. Only episode_id and discharged are always needed; `vladdb check` names the rest.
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
    -- With a column per code, write [diag_2, diag_3, diag_4] in place of other_diags.
    other_diags as secondary_diagnoses,
    -- List every code, in upper case. Any other rejects its row, and an empty one excludes it, so that a death under
    -- a new code is never counted as a survivor. A plain yes/no column needs only: in_hospital_death as died.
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
    -- Any further column can be named in vladdb.toml. Hip fracture adjusts for the first; a breakdown uses the next.
    lower(usual_accom) as residence,
    lower(sep_specialty) as specialty
from admissions
