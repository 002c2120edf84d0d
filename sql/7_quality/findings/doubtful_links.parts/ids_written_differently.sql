-- One row per case whose patient_id matches a death or another stay except for leading zeros, capitals, punctuation, or
-- digits after the fifteenth, which a spreadsheet turns into zeros. The two are not linked, because 007 may not be 7.
-- Empty unless an indicator uses: patient_id.
with written_ids as (
    select patient_id, false as is_a_death from episodes
    -- Skip the work if no indicator follows patients by their identifier.
    where exists (select 1 from linked_candidates)
    union
    select patient_id, true as is_a_death from death_rows
    anti join episodes using (patient_id)
    where exists (select 1 from linked_candidates)
),

normalised_ids as (
    select
        *,
        -- Remove a decimal ending such as ".0", anything but letters and digits, and leading zeros.
        ltrim(regexp_replace(upper(patient_id), '[.,]0+$|[^\pL\pN]', '', 'g'), '0') as tidy_id,
        if(length(tidy_id) > 15 and regexp_full_match(tidy_id, '[0-9]+'), left(tidy_id, 15), tidy_id) as kept_digits
    from written_ids
),

similar_ids as (
    select * from normalised_ids
    where kept_digits <> ''
    -- Keep the identifiers that then look like another. A limit of ten keeps the number of pairs small.
    qualify count(*) over (partition by kept_digits) between 2 and 10
),

near_matches as (
    select
        own.patient_id,
        other.is_a_death,
        case
            when ltrim(own.patient_id, '0') = ltrim(other.patient_id, '0') then 'leading zeros'
            when upper(own.patient_id) = upper(other.patient_id) then 'capital letters'
            when own.tidy_id = other.tidy_id then 'spaces, punctuation or padding'
            when rpad(kept_digits, length(own.tidy_id)::integer, '0') in (own.tidy_id, other.tidy_id)
                then 'digits that a spreadsheet has turned into zeros'
        end as difference
    from similar_ids as own
    inner join similar_ids as other using (kept_digits)
    where own.patient_id <> other.patient_id
)

select
    indicator,
    case_key,
    format(
        'had a patient identifier that differs from that of {} only in {}. The two are treated as different patients, '
        || 'so {} may be missed',
        if(is_a_death, 'a registered death', 'another stay'), difference, if(is_a_death, 'deaths', 'outcomes')
    ) as fault,
    'Export patient_id as text, written alike in every input.' as advice
from linked_candidates
inner join near_matches using (patient_id)
-- A near match with a death record matters only if the indicator's outcome is death (`seeks_deaths`).
where difference is not null and (seeks_deaths or not is_a_death)
