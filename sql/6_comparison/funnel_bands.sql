-- One row per indicator and unit in the funnel plot, with its `ratio` of observed to expected events (the SMR, for
-- deaths), its limits and its `band`. The overdispersed limits are too narrow for a small unit, so a unit is `higher`
-- or `lower` only if its exact tail probability is also small enough.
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
