-- One unit and those inside it, by indicator. An identifier shared by a hospital and a surgeon means the hospital.
with own as (
    select *
    from units
    where unit = $unit
    qualify rank() over (order by unit_type <> 'hospital', unit_type) = 1
),

with_inner_units as (
    select * from own
    union all
    select inside.*
    from units as inside
    semi join own on inside.base_indicator = own.indicator and inside.parent_unit = own.unit
)

select * from with_inner_units
order by indicator, parent_unit nulls first, unit
