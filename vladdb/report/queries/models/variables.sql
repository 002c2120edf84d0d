-- What the risk $models allow for. A reference level adds nothing, so `levels` are those at 0 in the most models.
with terms as (
    select variable, term, count(*) filter (where estimate = 0) as at_zero, bool_or(estimate <> 0) as is_used
    from model_terms
    where indicator = $indicator and model_id in (select unnest($models::varchar[])) and term <> 'intercept'
    group by all
),

ranked as (
    select *, at_zero > 0 and at_zero = max(at_zero) over (partition by variable) as could_be_reference from terms
)

select variable, list(term order by term) filter (where could_be_reference and contains(term, '=')) as levels
from ranked
group by variable
having bool_or(is_used)
order by variable
