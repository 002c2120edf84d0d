-- An audit: one row per ranked figure that contradicts its own counts, which stops the build. An excess must lie
-- between 0 and observed minus expected. Where all units are recalibrated together, their expected events must sum to
-- the observed.
with totals as (
    select event_name, unit_type, sum(observed) as observed, sum(expected) as expected, count(*) as units
    from ranked_units
    where comparable and cases > 0
    group by all
),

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
    and (abs(2 * excess - (observed - expected)) <= abs(observed - expected) + 1e-6) is not true

union all

select
    format('The ranking''s expected {} do not add up to the observed. Please report this fault.', event_name) as problem
from totals
semi join recalibrated using (event_name, unit_type, units)
where (abs(expected - observed) <= 1e-6 * (1 + observed)) is not true
