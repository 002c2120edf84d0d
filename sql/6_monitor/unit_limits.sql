-- One row per charted unit and limit. It could have signalled if, since its last restart, an event in every case
-- (or in none, for a better limit) would have taken the CUSUM to h.
with extremes as (
    select
        indicator,
        unit,
        direction,
        level,
        segment_id,
        head_start * h + sum(greatest(ln(odds_ratio), 0) - ln(1 + (odds_ratio - 1) * expected)) >= h as reaches
    from series
    inner join curves using (segment_id)
    group by series_id, segment_id, indicator, unit, direction, level, head_start, h
),

reachable as (
    select indicator, unit, direction, level, arg_max(reaches, segment_id) as could_signal
    from extremes
    group by all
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
    in_control / cases_per_month as months_to_false_alarm,
    out_of_control / cases_per_month as months_to_detect,
    could_signal
from thresholds
inner join reachable using (indicator, unit, direction, level)
order by indicator asc, unit asc, direction desc, level asc
