-- One row per unit. The log ratio's limits are too narrow for a small unit, so a band also needs the exact
-- Poisson tail.
with limited as (
    select
        poisson_limits.*,
        observed / nullif(expected, 0) as ratio,
        coalesce(tau_squared, 0) as tau_squared,
        least(overdispersed_score * sqrt(1 / expected + coalesce(tau_squared, 0)), 700) as margin
    from poisson_limits
    left join dispersion
        on
            poisson_limits.indicator = dispersion.indicator
            and poisson_limits.peer_group is not distinct from dispersion.peer_group
    where is_own
)

select
    indicator,
    unit,
    cases,
    observed,
    expected,
    ratio,
    poisson_lower,
    poisson_upper,
    exp(-margin) as overdispersed_lower,
    exp(margin) as overdispersed_upper,
    tau_squared,
    case
        when not comparable then 'not_comparable'
        when ratio > exp(margin) and chance_of_more < (1 - overdispersed_level) / 2 then 'higher'
        when ratio < exp(-margin) and chance_of_fewer < (1 - overdispersed_level) / 2 then 'lower'
        else 'as_expected'
    end as band,
    comparable,
    peer_group,
    from_date,
    to_date,
    compared_with
from limited
