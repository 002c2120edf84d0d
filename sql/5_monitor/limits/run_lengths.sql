-- One row per limit: its mean cases to a signal, in and out of control, under the latest baseline.
select indicator, direction, level, odds_ratio, h, in_control, out_of_control
from thresholds
where chart_id is null and is_current
order by indicator asc, direction desc, level asc
