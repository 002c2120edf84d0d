-- One row per unit that the report mentions, by indicator, with the unit on whose page it appears: itself, or the one
-- that it lies within. A finding or a past alert can be about a unit that has no cases.
with hospitals as (
    select distinct unit as hospital from units
    where unit_type = 'hospital'
),

without_cases as (
    select indicator, unit, min(name) as name, min(hospital) as hospital
    from (
        select indicator, unit, name, hospital from alerts
        union all
        select indicator, unit, null as name, hospital from data_quality
        union all
        select indicator, unit, name, hospital from changes
        where not acknowledged
    ) as mentioned
    anti join units using (indicator, unit)
    where unit is not null
    group by all
),

mentions as (
    select inside.*, outside.unit_type as parent_type
    from units as inside
    left join units as outside on inside.indicator = outside.indicator and inside.parent_unit = outside.unit
    where
        inside.chart_group is null
        or (inside.indicator, inside.unit) in (select (indicator, unit) from alerts)

    union all by name

    select
        indicator,
        unit,
        name,
        parents.hospital as parent_unit,
        'hospital' as parent_type,
        case
            when unit in (select hospital from hospitals) and unit_type = 'ward' then 'hospital'
            when parents.hospital is not null then 'ward'
            else coalesce(unit_type, 'hospital')
        end as unit_type
    from without_cases
    left join indicators using (indicator)
    left join hospitals as parents on without_cases.hospital = parents.hospital and unit <> parents.hospital
),

-- A surgeon who works in several hospitals belongs to none.
placed as (
    select
        unit_type,
        unit,
        coalesce(min(nullif(name, unit)), unit) as name,
        if(count(distinct parent_unit) = 1, max(parent_type), unit_type) as home_type,
        if(count(distinct parent_unit) = 1, max(parent_unit), unit) as home
    from mentions
    group by unit_type, unit
)

select mentions.indicator, placed.*, homes.name as home_name
from mentions
inner join placed using (unit_type, unit)
inner join placed as homes on placed.home_type = homes.unit_type and placed.home = homes.unit
order by lower(homes.name), placed.home, placed.unit <> placed.home, placed.unit, mentions.indicator
