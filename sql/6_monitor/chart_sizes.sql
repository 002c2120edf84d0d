-- What each chart's limits are designed for: its volume, its cases and its own past. A row with no unit stands for a
-- unit that is the median in each. A unit with no volume of its own takes the median one.
with medians as (
    select
        indicator,
        median(cases_per_month) as median_volume,
        coalesce(median(shift), 0) as median_shift,
        coalesce(median(shift_variance), 0) as median_shift_variance,
        any_value(mean) as mean,
        any_value(variance) as variance
    from volumes
    left join own_pasts using (indicator, unit)
    group by indicator
),

charts as (
    select indicator, unit, list(cases order by segment) as segment_cases
    from segments
    group by all
    union all
    select indicator, null as unit, [] as segment_cases from medians
)

select
    indicator,
    unit,
    coalesce(cases_per_month, median_volume) as cases_per_month,
    segment_cases,
    head_start,
    compare,
    coalesce(shift, median_shift) as shift,
    coalesce(shift_variance, median_shift_variance) as shift_variance,
    medians.mean,
    medians.variance,
    has_baseline and medians.variance is not null as has_past
from charts
inner join medians using (indicator)
inner join monitor_definitions using (indicator)
inner join indicator_dates using (indicator)
left join volumes using (indicator, unit)
left join own_pasts using (indicator, unit)
