-- The hospital to which each row's unit belongs. One that has no cases now is known by its identifier, if it is a
-- hospital or a ward. A row with no indicator, such as a finding about the extract, takes the hospital from any
-- indicator. The rows keep their order.
with unit_homes as (
    select indicator, unit, hospital from hospitals_of_units
    union all
    select '' as indicator, unit, first(hospital order by hospital is distinct from unit, indicator) as hospital
    from hospitals_of_units
    group by unit
)

select
    made.* exclude (made_order),
    case
        when unit_homes.unit is not null then unit_homes.hospital
        when coalesce(defined.unit_type, 'hospital') = 'hospital' then made.unit
        when defined.unit_type = 'ward' then regexp_replace(made.unit, '/[^/]*$', '')
    end as hospital
from (select *, row_number() over () as made_order from $rows) as made
left join unit_definitions as defined on split_part(made.indicator, '/', 1) = defined.indicator
left join unit_homes
    on coalesce(split_part(made.indicator, '/', 1), '') = unit_homes.indicator and made.unit = unit_homes.unit
order by made_order
