-- One row per monitored case: the VLAD curve.
-- Ignores: validation_periods and reported_limits.
select
    indicator,
    unit,
    case_number,
    segment,
    episode_id,
    discharged,
    model_id,
    observed,
    expected,
    vlad,
    hospital,
    base_indicator,
    chart_group
from curves
inner join drawn_charts using (chart_id)
order by chart_id, case_number
