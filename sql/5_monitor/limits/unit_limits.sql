-- Tells each unit how well its control limits can work at its own volume and case mix: how often they give false
-- alarms, and how soon they detect a real change. One row per indicator, unit and control limit. A limit signals when
-- its CUSUM reaches the threshold h.
with reachable as (
    select
        chart_id,
        direction,
        level,
        -- Could the most extreme outcomes (an event in every case, or in none for a "better" limit) have reached h? The
        -- CUSUM starts at head_start × h, and the sum is the most that each case could add to it.
        head_start * h + sum(greatest(ln(odds_ratio), 0) - ln(1 + (odds_ratio - 1) * expected)) >= h as could_signal
    -- A series is one chart under one limit. Keep the published charts, and their cases since the last restart.
    from series
    inner join curves using (chart_id)
    where is_drawn and is_latest
    group by series_id, chart_id, direction, level, head_start, h
),

targets as (
    -- `listed` is a limit's position in the indicator's list, and `alarm_probability` is its false-alarm target.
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
    -- `in_control` and `out_of_control` are the mean cases to a signal, without and with a real change. They assume
    -- that the expected odds are exact, which the yearly false-alarm probability p does not. So the 12 / -ln(1 - p)
    -- months between false alarms that p implies are used if they are fewer.
    least(in_control / cases_per_month, 12 / nullif(-ln(1 - false_alarm_probability), 0)) as months_to_false_alarm,
    -- A limit cannot be said to detect its change if a false alarm would come sooner.
    if(out_of_control / cases_per_month > months_to_false_alarm, null, out_of_control / cases_per_month)
        as months_to_detect,
    could_signal,
    -- A chart that could detect only more than twenty times the odds can detect nothing of use.
    case when detectable_odds_ratio <= 20 then detectable_odds_ratio end as detectable_odds_ratio,
    -- False if the false-alarm probability is over 1.25 times its target, as when a unit has outgrown its baseline.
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
