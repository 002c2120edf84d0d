-- Spiegelhalter's additive overdispersion, as in the SHMI: the variance between units on the funnel's scale. It rests
-- on the comparable ones with events and at least 10 expected, less the tenth at each end. Equal z share their mean
-- rank. Under five units cannot show it, and an outlier among them would hide behind its own variation.
with scores as (
    select indicator, peer_group, unit, weight, sqrt(weight) * departure as z
    from funnel_scales
    where is_recalibrated and comparable and departure is not null and expected >= 10
),

ranked as (
    select
        *,
        count(*) over compared as units,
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
            (sum(z * z order by unit) - (count(*) - 1))
            / (sum(weight order by unit) - sum(weight * weight order by unit) / sum(weight order by unit))
        ),
        0
    ) as tau_squared
from ranked
where floor(10 * z_rank / (units + 1)) between 1 and 8
group by all
