-- Checks the arithmetic of the ranking of units before it is published. There is one row per problem, and any row stops
-- the build. A unit's `excess` is its observed minus expected events, shrunk towards zero to allow for chance.
with totals as (
    select event_name, unit_type, sum(observed) as observed, sum(expected) as expected, count(*) as units
    from ranked_units
    where comparable and cases > 0
    group by all
),

-- Recalibration rescales the risks so that expected events add up to the observed. Find the rankings in which that was
-- done for every unit. The total does not hold if only some units are compared within peer groups.
recalibrated as (
    select event_name, unit_type, count(distinct unit) as units
    from ranked_parts
    inner join monitor_definitions using (indicator)
    where comparable
    group by all
    having bool_and(is_recalibrated and (peers is null or peer_group is not null))
)

select format('The ranked excess of {} contradicts its counts. Please report this fault.', unit) as problem
from ranked_units
where
    comparable and cases > 0
    -- The excess must lie between 0 and observed minus expected, whichever its sign. The 1e-6 allows for rounding.
    and (abs(2 * excess - (observed - expected)) <= abs(observed - expected) + 1e-6) is not true

union all

select
    format('The ranking''s expected {} do not add up to the observed. Please report this fault.', event_name) as problem
from totals
semi join recalibrated using (event_name, unit_type, units)
where (abs(expected - observed) <= 1e-6 * (1 + observed)) is not true
