-- The terms of the latest risk model: levels in their order, then the rest by name.
select model_id, term, odds_ratio, odds_ratio_lower, odds_ratio_upper, p_value
from coefficients
where indicator = $indicator and term <> 'intercept'
qualify model_id = max(model_id) over ()
order by not contains(term, '='), split_part(term, '=', 1), try_cast(split_part(term, '=', 2) as double), term
