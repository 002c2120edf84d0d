-- The funnel's limit curves, which anyone who may see only one hospital still needs to draw it.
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
from limited_points
where point is not null
order by indicator, compared_with, point
