-- The values of `hospital` that may be patients' identifiers in the wrong column, which must not become pages and file
-- names. A value that the hospitals input lists is always real. Any other is doubtful in two cases:
-- 1. A row has it as its patient_id too, and fewer than five other rows have it as their hospital.
-- 2. It has four digits or more, and is rare. Either values of its form, such as AA#####, have under five episodes each
--    on average, or it has so few and there is a hospitals input. It is a small hospital, though, if it has several
--    patients, as most values of its form do.
with counted as (
    select
        hospital,
        regexp_replace(regexp_replace(hospital, '\pL', 'A', 'g'), '\pN', '#', 'g') as form,
        count(*) as episodes,
        count_if(hospital_is_patient_id) as own_episodes,
        (min(patient_hash) < max(patient_hash)) is true as has_several_patients,
        sum(count(*)) over () as all_episodes
    from episode_rows
    group by hospital
)

select hospital, form
from counted
anti join hospital_rows using (hospital)
window same_form as (partition by form)
qualify
    (own_episodes > 0 and episodes - own_episodes < 5)
    or (
        regexp_matches(hospital, '(\pN.*){4}') and all_episodes >= 20
        and (
            avg(episodes) over same_form < 5
            or (episodes < 5 and exists (select listed.file_id from hospital_rows as listed))
        )
        and not (has_several_patients and avg(has_several_patients::integer) over same_form > 0.5)
    )
