-- The hospital to which each row's unit belongs. One that has no cases now is known by its identifier, if it is a
-- hospital or a ward. The rows keep their order.
select
    made.* exclude (made_order),
    case
        when homes.unit is not null then homes.hospital
        when coalesce(defined.unit_type, 'hospital') = 'hospital' then made.unit
        when defined.unit_type = 'ward' then regexp_replace(made.unit, '/[^/]*$', '')
    end as hospital
from (select *, row_number() over () as made_order from $rows) as made
left join unit_definitions as defined on split_part(made.indicator, '/', 1) = defined.indicator
left join hospitals_of_units as homes
    on split_part(made.indicator, '/', 1) = homes.indicator and made.unit = homes.unit
order by made_order
