-- One row per monitored month, all units together. A month drifts if its departure is both large and beyond chance.
with months as (
    select
        indicator,
        month,
        sum(cases)::bigint as cases,
        sum(observed)::bigint as observed,
        sum(expected)::double as expected,
        sum(variance)::double as variance
    from unit_months
    where is_monitored
    group by all
)

select
    * exclude (variance),
    observed / nullif(expected, 0) as ratio,
    (observed - expected) / nullif(sqrt(variance), 0) as z,
    coalesce(abs(ratio - 1) >= 0.1 and abs(z) > 3, false) as drifting
from months
order by indicator, month
