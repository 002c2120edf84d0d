-- One row per monitored case and control limit, with the height of that limit's line on the VLAD. The line lies
-- (C - h) / ln ρ from the curve, where C is the CUSUM, h is its threshold and ρ is the odds ratio that the limit
-- detects. So the curve meets the line exactly when the CUSUM signals.
-- To save time, a preview of this table skips: validation_periods and reported_limits.
select
    drawn_charts.indicator,
    drawn_charts.unit,
    case_number,
    direction,
    level,
    odds_ratio,
    h,
    cusum,
    vlad + (cusum - h) / ln(odds_ratio) as limit_value,
    hospital,
    base_indicator,
    chart_group
from cusums
-- Every case has its point on the curve. A left join only keeps DuckDB from choosing a slower order of joins.
left join curves using (chart_id, case_number)
-- A series is one chart under one control limit.
inner join series using (series_id, chart_id)
inner join drawn_charts using (chart_id)
order by series_id, case_number
