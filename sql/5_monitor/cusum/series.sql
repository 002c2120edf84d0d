-- One row per chart and limit: one CUSUM to run.
select
    (row_number() over (order by charts.chart_id asc, direction desc, level asc))::integer as series_id,
    charts.* exclude (base_indicator, diagnosis_group, has_baseline),
    direction,
    level,
    odds_ratio,
    h
from charts
inner join thresholds on limits_of = thresholds.chart_id
