-- Divides each unit's observed and expected events by kind of patient. One row per indicator, unit, breakdown
-- (`dimension`) and `level` of it, such as weekend admissions. Each level is recalibrated separately, so that a unit's
-- weekends are compared with other units' weekends. The levels are then scaled to add up to the unit's expected events.
-- Empty unless an indicator uses: monitor.breakdowns.
with own as (
    select * from compared_units
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    where is_own
),

risks as (
    select
        level_counts.*,
        -- `added` is what recalibration adds to this level's log odds. It is null if under five comparable units have
        -- the level, which then takes the `added_log_odds` of the overall comparison and is not tested.
        added is not null as is_shared,
        level_counts.expected::double / level_counts.cases as risk,
        exp(-coalesce(added, added_log_odds)) as inverse_odds_ratio
    from level_counts
    inner join own using (indicator, unit)
    left join level_constants as constants
        on
            (level_counts.indicator, level_counts.dimension, level_counts.level)
            = (constants.indicator, constants.dimension, constants.level)
            and own.peer_group is not distinct from constants.peer_group
),

recalibrated as (
    select
        indicator,
        unit,
        dimension,
        level,
        is_shared,
        sum(cases)::bigint as cases,
        sum(events)::bigint as observed,
        -- This must stay above 0, so that a unit can be scaled even if its levels had no events anywhere.
        sum(greatest(cases * risk / (risk + (1 - risk) * inverse_odds_ratio), 1e-15)::decimal(38, 18)) as unscaled
    from risks
    group by all
)

select
    recalibrated.* exclude (is_shared, unscaled),
    own.expected * (unscaled / sum(unscaled) over in_dimension) as expected,
    is_shared and comparable as is_tested,
    -- A later step tests whether a level has more or less than its expected `share` of the events `among` the tested
    -- levels.
    unscaled / sum(unscaled) over alike as share,
    (sum(recalibrated.observed) over alike)::bigint as among,
    count(*) over (partition by indicator, unit) as levels,
    from_date,
    to_date,
    if(
        is_shared or not is_recalibrated,
        concat(if(is_shared, 'this level at ', ''), compared_with),
        'all levels at ' || compared_with || ', as fewer than five have this one'
    ) as compared_with
from recalibrated
inner join own using (indicator, unit)
window
    in_dimension as (partition by indicator, unit, dimension),
    alike as (partition by indicator, unit, dimension, is_shared)
