-- What each term adds to the log odds under each model. A level that the model never saw counts as the reference,
-- and a band as the nearest one that it did see (the lower, in a tie).
with looked_up as (
    select indicator, model_id, term, variable, lower_edge, status is null as unseen, coalesce(estimate, 0) as estimate
    from risk_terms
    inner join usable_fits using (indicator)
    left join fitted_terms using (indicator, model_id, term)
    where kind <> 'supplied' and (kind <> 'chapter' or diagnosis_group = 'other')
),

nearest_bands as (
    select
        lost.indicator,
        lost.model_id,
        lost.term,
        arg_min(seen.estimate, (abs(seen.lower_edge - lost.lower_edge), seen.lower_edge)) as nearest_estimate
    from looked_up as lost
    inner join looked_up as seen using (indicator, model_id, variable)
    where lost.lower_edge is not null and lost.unseen and not seen.unseen
    group by all
)

select indicator, model_id, term, unseen, coalesce(nearest_estimate, estimate) as effect
from looked_up
left join nearest_bands using (indicator, model_id, term)
