-- The data quality findings, those about all units first. A finding with a unit and no indicator is about a hospital.
with names as (
    select indicator, unit, name from units
    union all
    select null as indicator, unit, min(name) as name
    from units
    where unit_type = 'hospital'
    group by unit
)

select data_quality.*, name
from data_quality
left join names on data_quality.unit = names.unit and data_quality.indicator is not distinct from names.indicator
order by data_quality.unit is not null, finding_id
