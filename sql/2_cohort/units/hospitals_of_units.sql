-- One row per indicator and unit with cases, with the one hospital that it belongs to. That is empty for a unit whose
-- cases are at several, such as a region.
with own as (
    select indicator, unit, min(hospital) as only_hospital from unit_hospitals
    group by indicator, unit
    having min(hospital) = max(hospital) and count(hospital) = count(*)
)

select
    inside.indicator,
    inside.unit,
    case
        when inside.unit_type = 'hospital' then inside.unit
        when outside.unit_type = 'hospital' then outside.unit
        else only_hospital
    end as hospital
from cohort_units as inside
left join own using (indicator, unit)
left join cohort_units as outside on inside.indicator = outside.indicator and inside.parent_unit = outside.unit
