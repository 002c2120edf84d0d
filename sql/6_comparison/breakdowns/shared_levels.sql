-- The counts on which each level of a breakdown (such as weekend admissions) is recalibrated, so that a unit's weekends
-- are compared with other units' weekends. One row per indicator, peer group, level and band of similar risks, with the
-- cases and events of all comparable units together. A level that under five such units have is left out.
-- Empty unless an indicator uses: monitor.breakdowns.
with compared as (
    select level_counts.*, peer_group
    from level_counts
    inner join compared_units using (indicator, unit)
    where comparable
    qualify count(distinct unit_id) over (partition by indicator, peer_group, dimension, level) >= 5
)

select
    indicator,
    peer_group,
    dimension,
    level,
    dense_rank() over (order by indicator, peer_group, dimension, level) as level_id,
    sum(cases)::bigint as cases,
    sum(events)::bigint as events,
    sum(expected)::double / sum(cases) as risk
from compared
group by indicator, peer_group, dimension, level, wide_band
