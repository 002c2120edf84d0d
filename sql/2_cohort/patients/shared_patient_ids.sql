-- Each patient_id that cannot be one person's, with the reason. It links nothing: see 090_empty_patient_id.
-- An age of 89 or more is often capped, and one that is a multiple of 5 may be a band.
with patients as (
    select
        patient_id,
        count(*) as stays,
        max(case when stated_age between 0 and 88.9 then year(discharged) - stated_age end)
        - min(case when stated_age between 0 and 88.9 then year(discharged) - stated_age end) as spread_of_birth_years,
        bool_and(stated_age % 5 = 0) as may_be_bands,
        bool_or(stated_sex = 'male') and bool_or(stated_sex = 'female') as has_both_sexes,
        sum(discharged - admitted) as nights,
        max(discharged) - min(admitted) as nights_available,
        min(admitted) = max(admitted) as is_one_admission
    from episodes
    where
        patient_id is not null
        and (exists (select 1 from linking_indicators) or patient_id in (select patient_id from repeated_admissions))
    group by patient_id
),

-- Distinct values and text are costly to gather, so they are gathered only for the few patients who need them.
often_dead as (
    select patient_id from episodes
    where died and exists (select 1 from linking_indicators)
    group by patient_id
    having count(distinct discharged) >= 3
),

judged as (
    select
        *,
        regexp_full_match(patient_id, '[0-9]([.,][0-9]+)?[eE]\+[0-9]+') as is_rounded,
        regexp_full_match(lower(patient_id), 'unk(nown)?|none|missing|anon(ymous)?|withheld|\?+|-+1?|xxx+|#.*[!?]')
        or (
            stays >= if(length(patient_id) >= 6, 3, 10)
            and regexp_full_match(patient_id, '[0 .-]+|[9 .-]+|1{6,}|1234567[0-9]*')
        ) as is_placeholder
    from patients
)

select
    patient_id,
    stays,
    -- Only such an id may be printed, since it is no patient's.
    is_rounded or is_placeholder as may_be_shown,
    case
        when is_rounded then 'a spreadsheet has rounded it'
        when is_placeholder then 'it is a placeholder'
        when spread_of_birth_years > if(may_be_bands, 11, 3) then 'its ages do not fit one date of birth'
        when has_both_sexes then 'it is both male and female'
        when patient_id in (select patient_id from often_dead) then 'it dies on three days or more'
        when stays >= 4 and nights > 2 * nights_available and not is_one_admission
            then 'it is in several beds at once'
    end as reason
from judged
where reason is not null
