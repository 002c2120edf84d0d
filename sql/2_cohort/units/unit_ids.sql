-- Each indicator's unit in each of value_sets, with the number by which cases refer to it.
select
    indicator,
    value_set,
    units[unit_type] as unit,
    (dense_rank() over (order by indicator, units[unit_type]))::integer as unit_id
from unit_definitions
cross join value_sets
