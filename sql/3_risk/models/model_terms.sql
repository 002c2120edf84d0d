-- What every term adds under each model that scores cases, reference levels and terms that were left out included.
-- `estimate` is the whole of a model, in the form that risk.coefficients reads. `centred_estimate` is the same model
-- with each number counted from its median, which moves the intercept and any term that interacts with a number.
with medians as (
    select indicator, term, term_value as median_value from number_quantiles
    where share = 0.5
),

effects as (
    select indicator, model_id, term, variable, effect as estimate, first_term, second_term
    from term_effects
    inner join risk_terms using (indicator, term)

    union all by name

    select indicator, model_id, term, term as variable, estimate
    from fitted_terms
    where term = 'intercept'
),

-- With a = A + a0 and b = B + b0, the product ab is AB + A b0 + B a0 + a0 b0.
moves as (
    select
        effects.indicator,
        model_id,
        unnest([first_term, second_term, 'intercept']) as term,
        estimate * unnest([
            seconds.median_value,
            firsts.median_value,
            coalesce(firsts.median_value * seconds.median_value, own.median_value)
        ]) as moved_by
    from effects
    left join medians as own using (indicator, term)
    left join medians as firsts on effects.indicator = firsts.indicator and first_term = firsts.term
    left join medians as seconds on effects.indicator = seconds.indicator and second_term = seconds.term
),

moved as (
    select indicator, model_id, term, sum(moved_by order by moved_by) as moved_by
    from moves
    group by all
)

select
    indicator,
    model_id,
    diagnosis_group,
    term,
    variable,
    estimate,
    estimate + coalesce(moved_by, 0) as centred_estimate,
    median_value
from effects
inner join scoring_models using (indicator, model_id)
left join moved using (indicator, model_id, term)
left join medians using (indicator, term)
order by indicator, model_id, term <> 'intercept', term
