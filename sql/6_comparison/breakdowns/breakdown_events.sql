-- One row per breakdown and case that had the event in the comparison period. It lets a reviewer list the events behind
-- any level of a breakdown, such as a hospital's deaths among weekend admissions.
-- Empty unless an indicator uses: monitor.breakdowns.
select indicator, unit, dimension, level, episode_id, discharged, expected as risk
from case_levels
where observed = 1
order by indicator, unit, dimension, level, risk, episode_id
