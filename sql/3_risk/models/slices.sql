-- Each indicator's days, cut wherever a model or a period begins or ends, so that each of those is a sum of slices.
with edges as (
    select indicator, unnest([fitted_from, fitted_to + 1, applied_from, applied_to + 1]) as slice_from
    from fit_periods
    union
    select indicator, unnest([period_from, period_to + 1]) as slice_from
    from periods
    union
    select indicator, unnest([baseline_from, baseline_to + 1, monitor_from, monitor_to + 1]) as slice_from
    from indicator_dates
)

select
    (row_number() over (order by indicator, slice_from))::integer as slice_id,
    indicator,
    slice_from,
    lead(slice_from) over (partition by indicator order by slice_from) - 1 as slice_to,
    slice_from between baseline_from and baseline_to as in_baseline,
    slice_from between monitor_from and monitor_to as is_monitored
from edges
inner join indicator_dates using (indicator)
where slice_from is not null
