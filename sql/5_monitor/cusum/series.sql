-- One row per chart and control limit, which is one CUSUM to run. It has the odds ratio that the limit detects, the
-- threshold h at which it signals, and the chart's settings.
select
    (row_number() over (order by charts.chart_id asc, direction desc, level asc))::integer as series_id,
    charts.* exclude (base_indicator, diagnosis_group, has_baseline),
    direction,
    level,
    odds_ratio,
    h
from charts
inner join thresholds on limits_of = thresholds.chart_id
