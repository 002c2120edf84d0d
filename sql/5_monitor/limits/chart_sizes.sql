-- What each chart's limits are designed for: its volume, its cases and its own past. A row with no chart stands for a
-- unit that is the median in each. A unit with no volume of its own takes the median one. The stated
-- chances are for `cases_per_month`: that volume, or the real one if it differs by three times what chance would give.
with medians as (
    select
        baseline_id,
        volumes.indicator as base_indicator,
        median(cases_per_month) as median_volume,
        coalesce(median(past_log_odds), 0) as median_log_odds,
        coalesce(median(past_variance), 0) as median_variance,
        sum(cases_per_month order by unit) filter (where has_past and wander_variance > 0) as shifting_volume,
        any_value(mean) as mean,
        any_value(variance) as variance
    from volumes
    left join unit_pasts using (baseline_id, unit)
    group by all
),

segmented as (
    select chart_id as cases_of, list(cases order by segment) as segment_cases from segments
    group by chart_id
),

charted as (
    select
        chart_id as cases_of,
        count(*) as charted_cases,
        min(discharged) as first_day,
        greatest(monitor_from, applies_from) as charted_from,
        least(monitor_to, covered_to, dates.provisional_from - 1, applies_to) as last_day
    from chart_cases
    inner join charts using (chart_id)
    inner join baselines using (baseline_id)
    inner join indicator_dates as dates on base_indicator = dates.indicator
    cross join extract_span
    where discharged <= last_day
    group by all
),

listed as (
    select chart_id, cases_of, baseline_id, unit, chart_kind = 'pattern' as is_pattern, compare, head_start
    from charts
    where chart_id = limits_of

    union all by name

    select baseline_id, false as is_pattern, compare, head_start
    from monitor_definitions
    inner join baselines using (indicator)
)

select
    listed.*,
    base_indicator,
    group_sizes.chart_id is not null as is_group,
    coalesce(group_sizes.cases_per_month, volumes.cases_per_month, median_volume) as designed_per_month,
    -- A unit with no volume of its own is counted from when it joined.
    if(volumes.unit is null, greatest(charted_from, date_trunc('month', first_day)::date), charted_from) as joined,
    (last_day + 1 - joined) * 12 / 365.25 as months,
    if(
        abs(charted_cases - designed_per_month * months) > 3 * sqrt(designed_per_month * months),
        charted_cases / months,
        designed_per_month
    ) as cases_per_month,
    segment_cases,
    coalesce(past_log_odds, median_log_odds) as past_log_odds,
    coalesce(past_variance, median_variance) as past_variance,
    if(shifting_volume > 0, designed_per_month / greatest(shifting_volume - designed_per_month, designed_per_month), 0)
        as against_others,
    mean,
    variance,
    group_sizes.cases is not null as in_baseline,
    risk,
    equivalent_cases
from listed
inner join medians using (baseline_id)
left join segmented using (cases_of)
left join charted using (cases_of)
left join chart_pasts using (chart_id)
left join group_sizes on cases_of = group_sizes.chart_id
left join volumes on listed.baseline_id = volumes.baseline_id and listed.unit = volumes.unit
