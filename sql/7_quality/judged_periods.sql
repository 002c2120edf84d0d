-- One row per period over which a unit is judged: each alert's review window, and each unit's time in the funnel.
-- `gap` is the events that are in question, and is negative where there are too few. An episode that is put back takes
-- the indicator's mean risk of the cases that ended as it did.
with mean_risks as (
    select
        indicator,
        (1 - sum(variance) / nullif(sum(expected), 0))::double as risk_with_event,
        (sum(variance) / nullif(sum(cases - expected), 0))::double as risk_without_event
    from unit_months
    group by indicator
),

alert_windows as (
    select group_id, indicator, unit, from_date, to_date, cases, observed, expected
    from found_alerts
),

funnel_periods as (
    select
        indicator,
        unit,
        if(monitor_from <= monitor_to, monitor_from, baseline_from) as from_date,
        monitor_to as to_date,
        cases,
        observed,
        expected
    from funnel_totals
    inner join indicator_dates using (indicator)
),

periods as (
    select * from alert_windows
    union all by name
    select * from funnel_periods
)

select
    (row_number() over (order by indicator, unit, group_id))::integer as period_id,
    periods.*,
    observed - expected as gap,
    case unit_type when 'hospital' then unit when 'ward' then parent_unit end as hospital,
    event_name,
    risk_with_event,
    risk_without_event
from periods
inner join mean_risks using (indicator)
inner join units using (indicator, unit)
inner join outcome_descriptions using (indicator)
where observed <> expected
