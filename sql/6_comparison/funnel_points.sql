-- The points at which the funnel's limits are worked out: each unit, and 50 more for the curves, which have a `point`
-- number and no unit. Those take the average case mix, and reach a tenth beyond the largest unit.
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
        sum(information order by unit) / sum(expected order by unit) as variance_per_event
    from compared_units
    where is_own and expected > 0
    group by all
)

select * from compared_units

union all by name

select
    funnels.* exclude (widest, cases_per_event, variance_per_event),
    point::integer as point,
    -- Two digits keep the largest unit's size from showing.
    round(widest, 1 - floor(log(widest))::integer) * (point / 50) ^ 2 as expected,
    ceil(expected * cases_per_event)::bigint as cases,
    expected * variance_per_event as information,
    0 as observed
from funnels
cross join range(1, 51) as points (point)
