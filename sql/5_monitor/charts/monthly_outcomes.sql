-- One row per unit and month with cases.
select
    indicator,
    unit,
    month,
    sum(cases)::bigint as cases,
    sum(observed)::bigint as observed,
    sum(expected)::double as expected
from unit_months
group by all
order by indicator, unit, month
