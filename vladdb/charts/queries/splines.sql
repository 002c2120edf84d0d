-- Each spline of the latest risk model. Of the models of diagnosis groups it gives the median.
with latest as (
    select * from models
    where indicator = $indicator
    qualify fitted_to = max(fitted_to) over ()
)

select variable, value, median(odds_ratio) as odds_ratio
from spline_curves
semi join latest using (indicator, model_id)
group by all
order by variable, value
