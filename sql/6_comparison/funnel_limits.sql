-- The limit curves of each funnel plot, which shows units' observed over expected events against their expected events.
-- One row per `point` on the curves. The Poisson limits allow for chance alone, and the overdispersed limits also for
-- the usual differences between units. No unit is named, so someone who may see only one hospital can still draw the
-- funnel.
select
    indicator,
    compared_with,
    point,
    peer_group,
    expected,
    poisson_lower,
    poisson_upper,
    overdispersed_lower,
    overdispersed_upper
from overdispersed_limits
-- The rows with no `point` are the units themselves.
where point is not null
order by indicator, compared_with, point
