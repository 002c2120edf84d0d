-- Units that may be one, since their identifiers or names differ only by case, spacing, apostrophes or leading zeros;
-- hospitals that the hospitals input does not know; and restarts for units that there are not.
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
    group by what, regexp_replace(lower(spelling), '[\s\pZ''’]|\.0+$|\b0+\B', '', 'g')
    having count(distinct spelling) > 1 and count(distinct unit) > 1
)

select
    'similar_names' as kind,
    null::varchar as indicator,
    unnest(twins) as unit,
    len(twins) as affected,
    format(
        'The {} "{}" are nearly the same, and are charted apart.',
        what, array_to_string(forms, '" and "')
    ) as message
from alike

union all

select
    'unlinked_hospitals' as kind,
    null as indicator,
    null as unit,
    count(*) as affected,
    format(
        'The hospitals input lacks {:,} of the hospitals in the episodes, so they have no name or type. '
        || 'Check that both write their identifiers alike.',
        count(*)
    ) as message
from hospitals
anti join hospital_rows using (hospital)
where hospital is not null and 'hospitals' in (select input from input_files)
having count(*) > 0

union all

select distinct
    'unknown_restart' as kind,
    null as indicator,
    null as unit,
    null as affected,
    format('A restart is set for "{}", which is no unit with cases, so it restarts nothing.', unit) as message
from restarts
anti join cohort_units using (unit)
where unit is not null
