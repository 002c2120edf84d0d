-- One row per unit of the funnel. The overdispersed limits are too narrow for a small unit, so a band also needs the
-- exact tail probability.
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
from limited_points
where is_own
