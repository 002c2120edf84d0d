-- Under 20 units of a funnel expect 10 events.
select
    levelled.indicator,
    coalesce(units, 0) as affected,
    format(
        'The funnel''s allowance for variation between units{} is rough, as it rests on {} units that expect '
        || '10 events.',
        coalesce(' of the peer group ' || levelled.peer_group, ''), coalesce(units, 0)
    ) as note
from (select distinct indicator, peer_group from compared_units) as levelled
left join dispersion
    on levelled.indicator = dispersion.indicator and levelled.peer_group is not distinct from dispersion.peer_group
where coalesce(units, 0) < 20
