-- One row per indicator and unit with cases: the monitored units, the profiled ones, and the hospitals of wards.
with named as (
    select indicator, 1 as precedence, unit_type, unit, hospital, null as outer_unit
    from unit_hospitals
    inner join unit_definitions using (indicator)
    union all
    select distinct
        indicator,
        if(depth = 1, 2, 0) as precedence,
        unit_type,
        if(depth = 1, outer_unit, inner_unit) as unit,
        hospital,
        if(depth = 2, outer_unit, null) as outer_unit
    from profile_memberships
    inner join profile_unit_types using (indicator)
),

found as (
    select
        indicator,
        precedence,
        unit_type,
        unit,
        if(unit_type = 'ward' and hospital is not null, hospital, outer_unit) as parent_unit
    from named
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
