-- The bars of the board paper's small trends: observed minus expected events over time, on the same basis as the
-- figures beside them. A verdict that quotes an alert has that chart's months, and any other has its quarters in the
-- comparison between units. `is_quoted` marks the bars in the months of those figures.
with spans as (
    select
        event_name,
        priorities.unit,
        true as quotes_alert,
        date_trunc('month', discharged)::date as starts,
        last_day(starts) as ends,
        sum((vlad.observed - vlad.expected)::decimal(18, 15))::double as gap,
        bool_or(case_number between from_case and to_case) as is_quoted
    from priorities
    inner join alerts using (alert_id, event_name)
    inner join vlad on alerts.indicator = vlad.indicator and alerts.unit = vlad.unit
    group by event_name, priorities.unit, starts

    union all

    select
        event_name,
        unit,
        false as quotes_alert,
        trends.from_date as starts,
        trends.to_date as ends,
        trends.observed - trends.expected as gap,
        starts <= priorities.to_date and ends >= priorities.from_date as is_quoted
    from priorities
    inner join unit_trends as trends using (indicator, unit)
    where span = 'quarter'
)

-- The gap is given per day, so that a quarter that is cut short does not look like an improvement.
select * replace (gap / (ends - starts + 1) as gap) from spans
order by starts
