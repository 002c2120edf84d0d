-- One note per funnel plot in which fewer than 20 units have 10 expected events. That is too few for a good estimate of
-- overdispersion, the variation between units beyond chance, which widens the funnel's limits.
select
    funnels.indicator,
    coalesce(units, 0) as affected,
    format(
        'The funnel''s estimate of overdispersion{} is imprecise, because only {} of those compared had 10 or more '
        || 'expected events.',
        coalesce(' in the peer group ' || funnels.peer_group, ''), coalesce(units, 0)
    ) as note
from (select distinct indicator, peer_group from compared_units) as funnels
-- `units` is the number that the estimate used. A funnel with no estimate has no row there.
left join dispersion
    on funnels.indicator = dispersion.indicator and funnels.peer_group is not distinct from dispersion.peer_group
where coalesce(units, 0) < 20
