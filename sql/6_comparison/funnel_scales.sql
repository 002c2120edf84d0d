-- One row per point of the funnel plot, on the scale on which overdispersion is estimated. `departure` is the log of
-- observed over expected events, as in England's SHMI. For a common outcome it is the log odds ratio instead, so that
-- no limit can pass 100% of cases. `weight` is the inverse of the variance that chance alone gives the departure.
-- `rate` is the expected share of cases with the event, or 0 for a rare outcome.
select
    *,
    if(is_common, expected / cases, 0) as rate,
    if(is_common, (expected * (1 - rate)) ^ 2 / nullif(information, 0), expected) as weight,
    case
        when observed = 0 or expected = 0 then null
        when not is_common then ln(observed / expected)
        when observed < cases and rate < 1 then ln(observed / expected * (1 - rate) / (1 - observed / cases))
    end as departure
from chance_limits
