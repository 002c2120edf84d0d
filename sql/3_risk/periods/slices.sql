-- Each indicator's days, cut wherever a model or a period begins or ends, so that each of those is a sum of slices.
-- `baseline_id` is the baseline that applies to them, and `in_baseline` says whether they lie in the first one.
with edges as (
    select indicator, unnest([fitted_from, fitted_to + 1, applied_from, applied_to + 1]) as slice_from
    from fit_periods
    union
    select indicator, unnest([period_from, period_to + 1]) as slice_from
    from periods
    union
    select indicator, unnest([baseline_from, baseline_to + 1, monitor_from, monitor_to + 1]) as slice_from
    from indicator_dates
    union
    select indicator, baseline_from as slice_from from baselines
)

select
    (row_number() over (order by edges.indicator, slice_from))::integer as slice_id,
    edges.indicator,
    baseline_id,
    slice_from,
    lead(slice_from) over (partition by edges.indicator order by slice_from) - 1 as slice_to,
    slice_from between dates.baseline_from and dates.baseline_to as in_baseline,
    slice_from between monitor_from and monitor_to as is_monitored
from edges
inner join indicator_dates as dates using (indicator)
inner join baselines on edges.indicator = baselines.indicator and slice_from between applies_from and applies_to
