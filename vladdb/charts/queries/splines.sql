-- Each spline of the latest risk model. Of the models of diagnosis groups it gives the median, and the ends of the
-- middle eight tenths.
with latest as (
    select * from models
    where indicator = $indicator and is_latest
)

select
    variable,
    value,
    median(odds_ratio) as odds_ratio,
    if(count(diagnosis_group) = 0, min(odds_ratio_lower), quantile_cont(odds_ratio, 0.1)) as odds_ratio_lower,
    if(count(diagnosis_group) = 0, min(odds_ratio_upper), quantile_cont(odds_ratio, 0.9)) as odds_ratio_upper
from spline_curves
inner join latest using (indicator, model_id)
group by all
order by variable, value
