-- The points of each profile's ROC curves. With one unit type, its own curve would repeat that of model 3.
select indicator, model, unit_type, point, false_positive_rate, true_positive_rate
from profile_curves
inner join profiles using (indicator)
inner join curve_points using (indicator, curve)
where depth is null or inner_type is not null
order by indicator asc, model asc, depth asc nulls first, point asc
