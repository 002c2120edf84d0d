-- One row per point on the limit curves of each funnel plot. They name no unit, so someone who may see only one
-- hospital's results can still draw the funnel.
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
where point is not null
order by indicator, compared_with, point
