-- One row per indicator and unit with cases: the monitored units, the profiled ones, and the hospitals of wards.
with unit_types as (
    select indicator, 1 as precedence, unit_type, unit_slot as slot, null as parent_slot
    from definitions
    where variation is null
    union all
    select indicator, 2 as precedence, outer_type as unit_type, outer_slot as slot, null as parent_slot
    from profiles
    union all
    select indicator, 0 as precedence, inner_type as unit_type, inner_slot as slot, outer_slot as parent_slot
    from profiles
    where inner_type is not null
),

found as (
    select distinct
        indicator,
        precedence,
        unit_type,
        labels[slot] as unit,
        if(unit_type = 'ward' and hospital is not null, hospital, labels[parent_slot]) as parent_unit
    from cases
    inner join unit_types using (indicator)
),

with_parents as (
    select * from found
    union all
    select indicator, 3 as precedence, 'hospital' as unit_type, parent_unit as unit, null as parent_unit
    from found
    where unit_type = 'ward' and parent_unit is not null
),

distinct_units as (
    select
        indicator,
        unit,
        arg_min(unit_type, precedence) as unit_type,
        case when count(distinct parent_unit) = 1 then min(parent_unit) end as parent_unit
    from with_parents
    group by all
),

hospital_names as (
    select hospital, min(name) as hospital_name
    from hospital_rows
    group by hospital
)

select
    indicator,
    unit,
    unit_type,
    parent_unit,
    coalesce(hospital_name || substring(unit, length(hospital) + 1), unit) as name
from distinct_units
left join hospital_names on hospital = case unit_type when 'hospital' then unit when 'ward' then parent_unit end
order by indicator, unit
