-- Shows how each unit has compared with the others over time. One row per indicator, unit and span in which it had
-- cases. A span is a calendar quarter, or the rolling year that ends with each month. `ratio` is observed over expected
-- events, where the expected events are recalibrated to the compared units' results in that span. It is not shrunk.
with spans as (
    select
        indicator,
        unit,
        recalibrated_spans.* exclude (unit_id),
        if(span = 'year', last_month - interval 11 months, date_trunc('quarter', last_month))::date as first_month,
        least(baseline_from, monitor_from) as first_day
    from recalibrated_spans
    inner join numbered_units using (unit_id)
    inner join indicator_dates using (indicator)
)

select
    spans.indicator,
    unit,
    span,
    least(last_day(if(span = 'year', last_month, first_month + interval 2 months)), periods.to_date) as to_date,
    -- The year that ends in `funnel_month` starts with the funnel plot's period, so that the two agree. Other spans
    -- start no earlier than `covered_month`, their first month with cases at any unit.
    if(span = 'year' and last_month = funnel_month, funnel_from, greatest(first_month, covered_month, first_day))
        as from_date,
    months,
    cases,
    observed,
    expected,
    observed / nullif(expected, 0) as ratio,
    observed_lower / nullif(expected, 0) as ratio_lower,
    observed_upper / nullif(expected, 0) as ratio_upper,
    comparable,
    -- All units' observed events in the span, over those that the risk model expects before recalibration.
    all_units_ratio,
    compared_with
from spans
inner join compared_periods as periods using (indicator)
left join funnel_years using (indicator)
inner join comparison_words as words
    on
        (spans.indicator, spans.is_recalibrated) = (words.indicator, words.is_recalibrated)
        and spans.peer_group is not distinct from words.peer_group
order by spans.indicator, unit, span, last_month
