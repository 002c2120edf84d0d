-- One row per monitored case: the VLAD curve.
select indicator, unit, case_number, segment, episode_id, discharged, model_id, observed, expected, vlad
from curves
inner join segments using (segment_id)
order by place
