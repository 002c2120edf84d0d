-- Each unit's figure by level. A level is levelled on its own, so that a weekend is compared with others' weekends, and
-- the levels are then scaled to add up to the unit. One that too few units have is levelled as its unit is, and is not
-- tested. `share` is a level's part of the expected events of those that are.
-- Needs: monitor.breakdowns.
with own as (
    select * from compared_units
    where is_own
),

risks as (
    select
        level_counts.*,
        added is not null as is_shared,
        level_counts.expected::double / level_counts.cases as risk,
        exp(-coalesce(added, levelled_by)) as against
    from level_counts
    inner join own using (indicator, unit)
    left join level_constants as constants
        on
            (level_counts.indicator, level_counts.dimension, level_counts.level)
            = (constants.indicator, constants.dimension, constants.level)
            and own.peer_group is not distinct from constants.peer_group
),

levelled as (
    select
        indicator,
        unit,
        dimension,
        level,
        is_shared,
        sum(cases)::bigint as cases,
        sum(events)::bigint as observed,
        -- Never quite 0, or a unit whose levels had no events anywhere could not be scaled.
        sum(greatest(cases * risk / (risk + (1 - risk) * against), 1e-15)::decimal(38, 18)) as unscaled
    from risks
    group by all
)

select
    levelled.* exclude (is_shared, unscaled),
    own.expected * (unscaled / sum(unscaled) over in_dimension) as expected,
    is_shared and comparable as is_tested,
    unscaled / sum(unscaled) over alike as share,
    (sum(levelled.observed) over alike)::bigint as among,
    count(*) over (partition by indicator, unit) as levels,
    from_date,
    to_date,
    if(
        is_shared or not is_recalibrated,
        concat(if(is_shared, 'this level at ', ''), compared_with),
        'all levels at ' || compared_with || ', as fewer than five have this one'
    ) as compared_with
from levelled
inner join own using (indicator, unit)
window
    in_dimension as (partition by indicator, unit, dimension),
    alike as (partition by indicator, unit, dimension, is_shared)
