-- One row per charted unit and control limit, with its false alarms and detection time at the unit's own case mix and
-- volume. `could_signal` says whether the most extreme outcomes since the last restart (an event in every case, or in
-- none for a "better" limit) would have taken the CUSUM to its threshold h.
-- `meets_target` is false if the false-alarm probability is over 1.25 times its target, as when a unit has outgrown its
-- baseline. Charts that share a false-alarm target are judged together.
with reachable as (
    select
        chart_id,
        direction,
        level,
        head_start * h + sum(greatest(ln(odds_ratio), 0) - ln(1 + (odds_ratio - 1) * expected)) >= h as could_signal
    -- A series is one chart under one limit. Keep the published charts, and their cases since the last restart.
    from series
    inner join curves using (chart_id)
    where is_drawn and is_latest
    group by series_id, chart_id, direction, level, head_start, h
),

targets as (
    select indicator as base_indicator, direction, listed, alarm_probability, alarm_per from limits
    -- A pattern limit belongs to the unpublished CUSUM that tests whether an alert shows a change.
    where not is_pattern
)

select
    indicator,
    unit,
    direction,
    level,
    odds_ratio,
    h,
    12 * cases_per_month as cases_per_year,
    false_alarm_probability,
    -- A run length assumes that the expected odds are exact, so use the first year's false-alarm rate if it is higher.
    -- A yearly probability p implies 12 / -ln(1 - p) months between false alarms, which is used if it is shorter.
    least(in_control / cases_per_month, 12 / nullif(-ln(1 - false_alarm_probability), 0)) as months_to_false_alarm,
    -- A limit cannot be said to detect its change if a false alarm would come sooner.
    if(out_of_control / cases_per_month > months_to_false_alarm, null, out_of_control / cases_per_month)
        as months_to_detect,
    could_signal,
    -- A chart that could detect only more than twenty times the odds can detect nothing of use.
    case when detectable_odds_ratio <= 20 then detectable_odds_ratio end as detectable_odds_ratio,
    1 - product(1 - target_period_probability) over sharing_target <= 1.25 * alarm_probability as meets_target
from thresholds
inner join reachable using (chart_id, direction, level)
inner join targets using (base_indicator, direction, listed)
window
    sharing_target as (
        partition by
            -- With `per = "unit"`, the charts of a unit's diagnosis groups share one target.
            base_indicator, unit, direction, level, if(alarm_per = 'unit' and indicator <> base_indicator, 0, chart_id)
    )
order by indicator asc, unit asc, direction desc, level asc
