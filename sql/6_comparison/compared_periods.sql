-- One row per indicator: the months over which units are compared. They are the last `comparison_months` monitored
-- ones, or all if there are fewer, or the baseline until monitoring begins. Unlike a review window, they are fixed
-- before the outcomes are seen, so intervals over them are fair.
with begun as (
    select indicator, bool_or(is_monitored) as has_begun from unit_months
    group by indicator
)

select
    indicator,
    if(
        has_begun,
        greatest(
            monitor_from,
            (date_trunc('month', least(monitor_to, covered_to)) - to_months(comparison_months - 1))::date
        ),
        baseline_from
    ) as from_date,
    if(has_begun, monitor_to, least(baseline_to, last_discharged)) as to_date
from indicator_dates
inner join monitor_definitions using (indicator)
inner join begun using (indicator)
anti join variations using (indicator)
cross join extract_span
