-- A term is constant or collinear. In the models of diagnosis groups that is ordinary, and is left to
-- `models.dropped_terms`.
with single_models as (
    select indicator, model_id from models
    where diagnosis_group is null
)

select
    indicator,
    model_id,
    format('{} is {}, and was left out.', term, status) as message
from fitted_terms
semi join single_models using (indicator, model_id)
where status in ('constant', 'collinear')
