-- One row per point of the funnel plot, with its overdispersed limits for observed over expected events. They allow for
-- chance (1 / `weight`) and for the usual variance between units (`tau_squared`). `factor` is the upper limit as an
-- odds ratio, which the expected `rate` of events turns into a ratio of events. For a rare outcome the rate is taken as
-- 0.
with widened as (
    select
        funnel_scales.*,
        coalesce(dispersion.tau_squared, 0) as tau_squared,
        exp(least(overdispersed_score * sqrt(1 / weight + coalesce(dispersion.tau_squared, 0)), 700)) as factor
    from funnel_scales
    left join dispersion
        on
            funnel_scales.indicator = dispersion.indicator
            and funnel_scales.peer_group is not distinct from dispersion.peer_group
)

select
    *,
    1 / (factor * (1 - rate) + rate) as overdispersed_lower,
    1 / ((1 - rate) / factor + rate) as overdispersed_upper
from widened
