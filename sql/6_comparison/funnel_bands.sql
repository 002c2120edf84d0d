-- Says whether each unit's results are higher than, lower than or as expected (`band`) in the funnel plot. One row per
-- indicator and unit, with its `ratio` of observed to expected events (the SMR, for deaths) and two pairs of limits.
-- The Poisson limits allow for chance alone. The overdispersed ones also allow for `tau_squared`, the variance between
-- units.
select
    indicator,
    unit,
    cases,
    observed,
    expected,
    observed / nullif(expected, 0) as ratio,
    poisson_lower,
    poisson_upper,
    overdispersed_lower,
    overdispersed_upper,
    tau_squared,
    case
        when not comparable then 'not_comparable'
        -- The overdispersed limits are too narrow for a small unit, so the exact probability of so many (or so few)
        -- events must also be small: under 0.025 if `overdispersed_level` is 0.95.
        when ratio > overdispersed_upper and probability_of_more < (1 - overdispersed_level) / 2 then 'higher'
        when ratio < overdispersed_lower and probability_of_fewer < (1 - overdispersed_level) / 2 then 'lower'
        else 'as_expected'
    end as band,
    comparable,
    peer_group,
    from_date,
    to_date,
    compared_with
from overdispersed_limits
-- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
where is_own
