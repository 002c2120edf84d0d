-- One row per charted unit and limit. It could have signalled if, since its last restart, an event in every case
-- (or in none, for a better limit) would have taken the CUSUM to h.
with reachable as (
    select
        chart_id,
        direction,
        level,
        head_start * h + sum(greatest(ln(odds_ratio), 0) - ln(1 + (odds_ratio - 1) * expected)) >= h as could_signal
    from series
    inner join curves using (chart_id)
    where is_drawn and is_latest
    group by series_id, chart_id, direction, level, head_start, h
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
inner join reachable using (chart_id, direction, level)
order by indicator asc, unit asc, direction desc, level asc
