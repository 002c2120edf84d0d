-- A procedure code would be listed if it began with a zero.
-- Needs: cohort.procedures.
with found as (
    select * from procedure_matches
    where zeros = ''
)

select
    indicator,
    hospital as unit,
    count(distinct episode_key) as affected,
    format(
        '{:,} of its episodes are left out for a procedure code that seems to have lost its leading zero, such as {}.',
        affected, min(code)
    ) as message,
    'Export procedure codes as text.' as advice
from procedure_matches
anti join found using (indicator, code)
inner join episode_procedures using (code)
inner join episodes using (episode_key)
-- A short prefix, such as 04, would take in every code of another chapter, such as 40.
where length(first_code) >= 4
group by indicator, hospital
