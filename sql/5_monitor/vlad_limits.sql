-- One row per monitored case and limit. The limit lies (C - h) / ln ρ from the curve, and so meets it at a signal.
-- Ignores: validation_periods and reported_limits.
select
    indicator,
    unit,
    case_number,
    direction,
    level,
    odds_ratio,
    h,
    cusum,
    vlad + (cusum - h) / ln(odds_ratio) as limit_value
from cusums
inner join curves using (chart_id, case_number)
inner join series using (series_id)
where is_drawn
order by series_id, case_number
