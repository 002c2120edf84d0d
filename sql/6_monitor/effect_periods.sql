-- One row per charted indicator: the last twelve monitored months, or all if there are fewer. Unlike a review window,
-- they are fixed before the outcomes are seen, so intervals over them are fair.
select
    indicator,
    greatest(monitor_from, (date_trunc('month', least(monitor_to, covered_to)) - interval 11 months)::date)
        as from_date,
    monitor_to as to_date
from indicator_dates
inner join monitor_definitions using (indicator)
cross join extract_span
where monitored
