-- The funnel plot's wider limits for observed over expected events. They allow for chance (a variance of 1 / `weight`)
-- and for the usual variance between units (`tau_squared`), both on a log scale. One row per point of the funnel plot:
-- a unit, or a point on the limit curves.
with widened as (
    select
        funnel_scales.*,
        coalesce(dispersion.tau_squared, 0) as tau_squared,
        -- The upper limit as an odds ratio. `overdispersed_score` is the normal quantile, such as 1.96 for 95% limits.
        -- The cap of 700 keeps exp() from overflowing.
        exp(least(overdispersed_score * sqrt(1 / weight + coalesce(dispersion.tau_squared, 0)), 700)) as factor
    from funnel_scales
    left join dispersion
        on
            funnel_scales.indicator = dispersion.indicator
            and funnel_scales.peer_group is not distinct from dispersion.peer_group
)

select
    *,
    -- Turn the odds ratio into a ratio of events. `rate` is the expected share of cases with the event, or 0 if it is
    -- rare.
    1 / (factor * (1 - rate) + rate) as overdispersed_lower,
    1 / ((1 - rate) / factor + rate) as overdispersed_upper
from widened
