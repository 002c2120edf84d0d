-- One row per monitored case on a published chart, with the VLAD (variable life-adjusted display): the unit's expected
-- minus observed events so far, in order of discharge. The curve falls with excess events, and a restart takes it back
-- to zero.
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
