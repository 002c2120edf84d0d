-- A term is constant or collinear. In the models of diagnosis groups that is ordinary, and is left to
-- `models.dropped_terms`.
select indicator, model_id, format('{} is {}, and was left out.', term, status) as note
from fitted_terms
inner join scoring_models using (indicator, model_id)
where diagnosis_group is null and status in ('constant', 'collinear')
