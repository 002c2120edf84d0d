-- One row per indicator and peer group, with `tau_squared`: the variance between units beyond chance, which widens the
-- funnel's limits. This is Spiegelhalter's additive overdispersion, as in England's SHMI. It uses comparable units that
-- have events and at least 10 expected, without the tenth with the highest and the tenth with the lowest z-scores. Ties
-- share their mean rank. There is no row among fewer than five comparable units, where an outlier would widen the
-- limits enough to hide itself.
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
