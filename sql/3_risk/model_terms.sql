-- What every term adds under each model that scores cases, reference levels and terms that were left out included.
-- This is the whole of a model, in the form that risk.coefficients reads.
with medians as (
    select indicator, term, term_value from number_quantiles
    where share = 0.5
),

effects as (
    select indicator, model_id, term, variable, effect as estimate, coalesce(term_value, 0) as reference_value
    from term_effects
    inner join risk_terms using (indicator, term)
    left join medians using (indicator, term)

    union all

    select indicator, model_id, term, term as variable, estimate, 1 as reference_value
    from fitted_terms
    where term = 'intercept'
)

select indicator, model_id, diagnosis_group, effects.* exclude (indicator, model_id)
from effects
inner join models using (indicator, model_id)
order by indicator, model_id, term <> 'intercept', term
