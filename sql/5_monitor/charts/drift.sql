-- One row per monitored month, all units together. A month drifts if its departure is both large and beyond chance,
-- and the other units still show it once the unit that adds most is set aside: one bad month in one hospital must not
-- be blamed on the model.
with units_by_month as (
    select *, sign(sum(observed - expected) over (partition by indicator, month)) * (observed - expected) as push
    from unit_months
    where is_monitored
),

months as (
    select
        indicator,
        month,
        sum(cases)::bigint as cases,
        sum(observed)::bigint as observed,
        sum(expected)::double as expected,
        sum(variance)::double as variance,
        (sum(push) - max(push))::double as others_push,
        (sum(variance) - arg_max(variance, (push, unit)))::double as others_variance
    from units_by_month
    group by all
)

select
    * exclude (variance, others_push, others_variance),
    observed / nullif(expected, 0) as ratio,
    (observed - expected) / nullif(sqrt(variance), 0) as z,
    coalesce(abs(ratio - 1) >= 0.1 and abs(z) > 3 and others_push > 2 * sqrt(others_variance), false) as drifting
from months
order by indicator, month
