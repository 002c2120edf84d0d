-- One row per unit of the funnel. The overdispersed limits are too narrow for a small unit, so a band also needs the
-- exact tail probability.
with limited as (
    select
        funnel_scales.*,
        observed / nullif(expected, 0) as ratio,
        coalesce(tau_squared, 0) as tau_squared,
        exp(least(overdispersed_score * sqrt(1 / weight + coalesce(tau_squared, 0)), 700)) as factor,
        1 / (factor * (1 - rate) + rate) as lowest,
        1 / ((1 - rate) / factor + rate) as highest
    from funnel_scales
    left join dispersion
        on
            funnel_scales.indicator = dispersion.indicator
            and funnel_scales.peer_group is not distinct from dispersion.peer_group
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
    lowest as overdispersed_lower,
    highest as overdispersed_upper,
    tau_squared,
    case
        when not comparable then 'not_comparable'
        when ratio > highest and probability_of_more < (1 - overdispersed_level) / 2 then 'higher'
        when ratio < lowest and probability_of_fewer < (1 - overdispersed_level) / 2 then 'lower'
        else 'as_expected'
    end as band,
    comparable,
    peer_group,
    from_date,
    to_date,
    compared_with
from limited
