-- Hospitals whose identifiers or names differ only by case, spacing or apostrophes, and so may be one hospital.
with hospitals as (
    select distinct hospital from hospital_months
),

spellings as (
    select hospital, hospital as spelling, 'identifier' as what from hospitals
    union
    select hospital, name as spelling, 'name' as what from hospital_rows
    semi join hospitals using (hospital)
),

alike as (
    select what, list(distinct hospital order by hospital) as twins, list(distinct spelling order by spelling) as forms
    from spellings
    where spelling is not null
    group by what, regexp_replace(lower(spelling), '[\s\pZ''’]', '', 'g')
    having count(distinct spelling) > 1 and count(distinct hospital) > 1
)

select
    'similar_names' as kind,
    null::varchar as indicator,
    unnest(twins) as unit,
    len(twins) as affected,
    format(
        'The {}s "{}" differ only by case, spacing or apostrophes, and are charted apart. '
        || 'Give one hospital one spelling.',
        what, array_to_string(forms, '" and "')
    ) as message
from alike
