-- Chooses the volume and case mix at which each chart's false-alarm probability and detection time are reported. They
-- are those that its limits were designed for (the `design` columns), unless the chart has clearly moved away from
-- them. One row per row of chart_designs: a chart that has its own control limits, or a baseline's typical unit.
with segmented as (
    -- A segment is a run of cases between restarts. `cases_of` names the chart whose cases a chart runs on.
    select chart_id as cases_of, list(cases order by segment) as segment_cases from segments
    group by chart_id
),

charted as (
    select
        chart_id as cases_of,
        count(*) as charted_cases,
        sum(expected::decimal(18, 17))::double as charted_expected,
        sum((expected * expected)::decimal(18, 17))::double as charted_squares,
        min(discharged) as first_day,
        greatest(monitor_from, applies_from) as charted_from,
        -- Stop at the last day with complete records on which this baseline applies.
        least(monitor_to, covered_to, dates.provisional_from - 1, applies_to) as last_day
    from chart_cases
    inner join charts using (chart_id)
    inner join baselines using (baseline_id)
    inner join indicator_dates as dates on base_indicator = dates.indicator
    cross join extract_span
    where discharged <= last_day
    group by all
)

select
    chart_designs.*,
    segment_cases,
    -- A unit with no cases in the baseline is counted from the month of its first charted case.
    if(has_volume, charted_from, greatest(charted_from, date_trunc('month', first_day)::date)) as joined,
    (last_day + 1 - joined) * 12 / 365.25 as months,
    -- The cases that the chart would have had at the baseline's volume.
    designed_per_month * months as designed_cases,
    -- The chart has moved if its cases, or its expected events, are over three standard deviations from the design.
    abs(charted_cases - designed_cases) > 3 * sqrt(designed_cases)
    or abs(charted_expected - designed_cases * design_mean_risk)
    > 3 * sqrt(designed_cases * design_mean_risk * design_risk) as has_moved,
    if(has_moved, charted_cases / months, designed_per_month) as cases_per_month,
    -- Cases that all had this risk would give events with the same mean and variance as the real case mix.
    if(has_moved, charted_squares / nullif(charted_expected, 0), design_risk) as risk,
    if(has_moved, (charted_expected - charted_squares) / charted_cases, design_mean_risk * (1 - design_risk))
        as case_variance,
    -- The variance of a month's events. `case_variance` is the mean of risk × (1 - risk).
    cases_per_month * case_variance as information
from chart_designs
left join segmented using (cases_of)
left join charted using (cases_of)
