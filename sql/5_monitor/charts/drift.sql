-- One row per indicator and monitored month, over all units together, to show when the risk model has gone out of date.
-- A month is `drifting` if observed and expected events differ by at least 10% and by over three standard deviations.
-- The difference must also exceed two standard deviations without the unit that contributes most, so that one
-- hospital's bad month is not blamed on the model.
with units_by_month as (
    select
        *,
        -- The unit's observed minus expected events, signed so that it is positive if it adds to the month's
        -- difference.
        sign(sum(observed - expected) over (partition by indicator, month)) * (observed - expected) as contribution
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
        (sum(contribution) - max(contribution))::double as others_contribution,
        (sum(variance) - arg_max(variance, (contribution, unit)))::double as others_variance
    from units_by_month
    group by all
)

select
    * exclude (variance, others_contribution, others_variance),
    observed / nullif(expected, 0) as ratio,
    (observed - expected) / nullif(sqrt(variance), 0) as z,
    coalesce(abs(ratio - 1) >= 0.1 and abs(z) > 3 and others_contribution > 2 * sqrt(others_variance), false)
        as drifting
from months
order by indicator, month
