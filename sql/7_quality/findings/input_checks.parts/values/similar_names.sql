-- One row per hospital, ward or surgeon whose identifier or name differs from another's only by capitals, spacing,
-- apostrophes, a final full stop or leading zeros. If the two are the same, its cases are split between two charts.
with hospitals as (
    select distinct hospital from hospital_months
),

spellings as (
    select hospital as unit, hospital as spelling, 'hospital identifiers' as what from hospitals
    union
    select hospital as unit, name as spelling, 'hospital names' as what from hospital_rows
    semi join hospitals using (hospital)
    union
    select unit, unit as spelling, unit_type || ' identifiers' as what from unit_hospitals
    inner join unit_definitions using (indicator)
    where unit_type <> 'hospital'
),

alike as (
    select what, list(distinct unit order by unit) as twins, list(distinct spelling order by spelling) as forms
    from spellings
    where spelling is not null
    -- Group the spellings that are the same once those differences are removed.
    group by what, regexp_replace(lower(spelling), '[\s\pZ''’]|\.0*$|\b0+\B', '', 'g')
    having count(distinct spelling) > 1 and count(distinct unit) > 1
)

select
    unnest(twins) as unit,
    len(twins) as affected,
    format(
        'The {} "{}" are nearly the same, and have separate charts.', what, array_to_string(forms, '" and "')
    ) as message,
    'If they are the same, spell it in one way throughout.' as advice
from alike
