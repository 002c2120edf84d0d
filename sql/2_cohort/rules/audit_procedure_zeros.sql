-- Procedure codes that a cohort would list if they began with a zero. They have lost it if the extract also has them
-- with it, or if no code of that hospital and year begins with one.
-- Empty unless an indicator uses: cohort.procedures.
with exact_matches as (
    select indicator, code from procedure_matches
    where zeros = ''
),

suspects as (
    select code, bool_or(is_in_extract) as is_in_extract
    from procedure_matches
    anti join exact_matches using (indicator, code)
    -- A short prefix, such as 04, would take in every code of another chapter, such as 40.
    where length(first_code) >= 4
    group by code
),

years as (
    select
        hospital,
        count(suspects.code) as codes,
        min(suspects.code) as example,
        bool_or(is_in_extract) or not bool_or(starts_with(episode_procedures.code, '0')) as has_lost_zeros
    from episode_procedures
    inner join episodes using (episode_key)
    left join suspects using (code)
    where exists (select any_suspect.code from suspects as any_suspect)
    group by hospital, year(discharged)
)

select
    format(
        '{:,} procedure codes seem to have lost their leading zero, such as {}, so a cohort would miss them. Export '
        || 'the codes as text, or restore the zero in mapping SQL.',
        sum(codes)::bigint, min(example)
    ) as problem
from years
where codes > 0 and has_lost_zeros
having count(*) > 0
