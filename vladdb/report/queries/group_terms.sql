-- The fitted terms of each diagnosis group's latest model.
with latest as (
    select * from models
    where indicator = $indicator
    qualify fitted_to = max(fitted_to) over ()
)

select model_id, term, odds_ratio, odds_ratio_lower, odds_ratio_upper
from coefficients
semi join latest using (indicator, model_id)
where term <> 'intercept'
order by model_id, not contains(term, '='), split_part(term, '=', 1), try_cast(split_part(term, '=', 2) as double), term
