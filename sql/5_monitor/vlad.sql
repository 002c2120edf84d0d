-- One row per monitored case: the VLAD curve.
-- Ignores: validation_periods and reported_limits.
select indicator, unit, case_number, segment, episode_id, discharged, model_id, observed, expected, vlad
from curves
inner join charts using (chart_id)
where is_drawn
order by chart_id, case_number
