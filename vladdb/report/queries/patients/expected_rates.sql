-- Each unit's figure, and its expected rate beside that of the other comparable units that it is compared with.
with totals as (
    select indicator, peer_group, grouping(peer_group) = 1 as is_all, sum(cases) as cases, sum(expected) as expected
    from funnel
    where comparable
    group by indicator, rollup (peer_group)
)

select
    funnel.*,
    funnel.expected / funnel.cases as expected_rate,
    (totals.expected - if(comparable, funnel.expected, 0)) / (totals.cases - if(comparable, funnel.cases, 0))
        as expected_rate_elsewhere
from funnel
inner join totals on funnel.indicator = totals.indicator
where
    if(funnel.peer_group is null, is_all, funnel.peer_group = totals.peer_group)
    and totals.cases > if(comparable, funnel.cases, 0)
