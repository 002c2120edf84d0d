-- The events behind each level of a breakdown.
-- Needs: monitor.breakdowns.
select indicator, unit, dimension, level, episode_id, case_levels.discharged, expected as risk
from case_levels
inner join episodes using (episode_key)
where observed = 1
order by indicator, unit, dimension, level, risk, episode_id
