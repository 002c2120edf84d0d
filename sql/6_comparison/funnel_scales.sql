-- Puts each point of the funnel plot (a unit, or a point on the limit curves) on a log scale, on which the variance
-- between units is estimated. One row per point. `departure` is the log of observed over expected events. For a common
-- outcome (`is_common`) it is the log odds ratio instead, so that no limit can pass 100% of cases.
select
    *,
    -- The expected share of cases with the event, which is taken as 0 for a rare outcome.
    if(is_common, expected / cases, 0) as rate,
    -- The inverse of the variance that chance alone gives the departure. `information` is the variance of the events.
    if(is_common, (expected * (1 - rate)) ^ 2 / nullif(information, 0), expected) as weight,
    case
        when observed = 0 or expected = 0 then null
        when not is_common then ln(observed / expected)
        when observed < cases and rate < 1 then ln(observed / expected * (1 - rate) / (1 - observed / cases))
    end as departure
from chance_limits
