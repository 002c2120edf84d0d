-- One row per indicator, unit and month of discharge with cases, the baseline's months included. It publishes observed
-- events beside those that the risk model expects, for simple time series.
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
