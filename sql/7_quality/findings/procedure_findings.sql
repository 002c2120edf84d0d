-- Procedures that a cohort lists and does not find.
with codes as (
    select distinct code from episode_procedures
),

prefixes as (
    select unnest(['', '0']) as zeros
),

matches as (
    select indicator, first_code, last_code, code, zeros
    from codes
    cross join prefixes
    inner join procedure_ranges on zeros || code >= first_code and left(zeros || code, length(last_code)) <= last_code
),

found as (
    select * from matches
    where zeros = ''
)

select
    'unmatched_value' as kind,
    indicator,
    null::varchar as unit,
    count(*) as affected,
    format(
        'No episode has the listed procedure {}, so the cohort may be too small.',
        string_agg(if(first_code = last_code, first_code, first_code || ' to ' || last_code), ', ' order by first_code)
    ) as message
from procedure_ranges
anti join found using (indicator, first_code, last_code)
group by indicator

union all

select
    'lost_zeros' as kind,
    indicator,
    hospital as unit,
    count(distinct episode_key) as affected,
    format(
        '{:,} of its episodes are left out for a procedure code that seems to have lost its leading zero, such as {}.',
        affected, min(code)
    ) as message
from matches
anti join found using (indicator, code)
inner join episode_procedures using (code)
inner join episodes using (episode_key)
-- A short prefix, such as 04, would take in every code of another chapter, such as 40.
where length(first_code) >= 4
group by indicator, hospital
