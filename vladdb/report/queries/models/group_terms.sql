-- The fitted terms of the diagnosis groups' $models.
select model_id, term, odds_ratio, odds_ratio_lower, odds_ratio_upper
from coefficients
where indicator = $indicator and model_id in (select unnest($models::varchar[])) and term <> 'intercept'
order by model_id, not contains(term, '='), split_part(term, '=', 1), try_cast(split_part(term, '=', 2) as double), term
