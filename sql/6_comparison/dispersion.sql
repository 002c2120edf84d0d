-- Estimates `tau_squared`, the variance between units beyond chance, which widens the funnel plot's limits. One row per
-- indicator and peer group. This is Spiegelhalter's additive overdispersion, as in England's Summary Hospital-level
-- Mortality Indicator (SHMI).
with scores as (
    -- `departure` is the log of observed over expected events (a log odds ratio for a common outcome), and is null with
    -- no events. `weight` is the inverse of its variance by chance.
    select indicator, peer_group, unit, weight, sqrt(weight) * departure as z
    from funnel_scales
    -- `is_recalibrated` is false among fewer than five comparable units, where an outlier would widen the limits enough
    -- to hide itself.
    where is_recalibrated and comparable and departure is not null and expected >= 10
),

ranked as (
    select
        *,
        count(*) over compared as units,
        -- Ties share their mean rank.
        rank() over (compared order by z) + (count(*) over (partition by indicator, peer_group, z) - 1) / 2 as z_rank
    from scores
    window compared as (partition by indicator, peer_group)
)

select
    indicator,
    peer_group,
    units,
    if(
        count(*) > 1,
        greatest(
            0,
            -- The method of moments: how far the sum of z² exceeds what chance would give, scaled by the weights.
            (sum(z * z order by unit) - (count(*) - 1))
            / (sum(weight order by unit) - sum(weight * weight order by unit) / sum(weight order by unit))
        ),
        0
    ) as tau_squared
from ranked
-- Leave out the lowest and the highest tenth of z-scores, so that outliers do not widen the limits.
where floor(10 * z_rank / (units + 1)) between 1 and 8
group by all
