-- The terms that cases share by their age, their value set or their principal code. Each row gives one of those three.
-- A flag that is off has no row.
select indicator, banded as age, variable_order, band as level, 1::double as value
from bands
where kind = 'band'

union all by name

select
    indicator,
    value_set,
    variable_order,
    case when kind = 'category' then coalesce(categories[variable], 'unknown') end as level,
    1 as value
from risk_variables
cross join value_sets
where kind = 'category' or (kind = 'flag' and flags[variable])

union all by name

-- Without it, childbirth would share a risk with coma.
select indicator, principal_code, variable_order, coalesce(chapter, 'unknown') as level, 1 as value
from risk_variables
inner join grouped_codes using (indicator)
where kind = 'chapter' and diagnosis_group = 'other'
