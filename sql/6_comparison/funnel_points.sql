-- Lists the points at which the funnel plot's limits are calculated. There is one row per unit and comparison, and 50
-- more rows per funnel for drawing the limit curves. Those have a `point` number and no unit. They are imaginary units
-- of the average case mix, whose expected events reach a tenth beyond the largest unit's.
with funnels as (
    select
        indicator,
        peer_group,
        compared_with,
        poisson_level,
        overdispersed_level,
        is_common,
        1.1 * max(expected) as widest,
        sum(cases) / sum(expected order by unit) as cases_per_event,
        -- `information` is the variance of a unit's number of events.
        sum(information order by unit) / sum(expected order by unit) as variance_per_event
    from compared_units
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    where is_own and expected > 0
    group by all
)

select * from compared_units

union all by name

select
    funnels.* exclude (widest, cases_per_event, variance_per_event),
    point::integer as point,
    -- Rounding to two significant digits keeps the curves from revealing the largest unit's size. Squaring puts more
    -- points among small units, where the curves bend most.
    round(widest, 1 - floor(log(widest))::integer) * (point / 50) ^ 2 as expected,
    ceil(expected * cases_per_event)::bigint as cases,
    expected * variance_per_event as information,
    0 as observed
from funnels
cross join range(1, 51) as points (point)  -- noqa: AL05
