-- Lists the CUSUMs to run. A CUSUM adds up, case by case, the evidence that a unit's odds are `odds_ratio` times those
-- expected, and signals at the threshold h. One row per chart and control limit, with the chart's settings. `direction`
-- is worse or better, and `level` numbers the limits on that side.
select
    (row_number() over (order by charts.chart_id asc, direction desc, level asc))::integer as series_id,
    charts.* exclude (base_indicator, diagnosis_group, has_baseline),
    direction,
    level,
    odds_ratio,
    h
from charts
-- `limits_of` is the id of the chart whose limits this one uses. It is its own, except in a sensitivity analysis.
inner join thresholds on limits_of = thresholds.chart_id
