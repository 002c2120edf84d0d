-- The ROC curve of each period, under the models that score it.
select indicator, curve as period, point, false_positive_rate, true_positive_rate
from curve_points
where (indicator, curve) in (select (indicator, period) from periods)
order by indicator, period, point
