-- No case has a term's reference level, in a model that is not of a diagnosis group.
with single_models as (
    select indicator, model_id from models
    where diagnosis_group is null
)

select
    indicator,
    model_id,
    format('No case has the reference level {}={}, so {} is the reference.', variable, reference, term) as message
from fitted_terms
semi join single_models using (indicator, model_id)
inner join risk_variables using (indicator)
where
    status in ('reference', 'constant') and starts_with(term, variable || '=')
    and term <> variable || '=' || reference
