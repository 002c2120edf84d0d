-- One row per monitored case on a published chart: the points from which the VLAD (variable life-adjusted display) is
-- drawn. `observed` is 1 if the case had the event, such as death, and `expected` is its predicted risk. `vlad` is the
-- unit's expected minus observed events so far, in order of discharge, so the curve falls with excess events. A restart
-- takes it back to zero, and begins a new `segment`. The sums are made in curves, and this step adds the labels. On a
-- diagnosis group's chart, `chart_group` is the group and `base_indicator` is the indicator that it belongs to.
-- To save time, a preview of this table skips: validation_periods and reported_limits.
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
