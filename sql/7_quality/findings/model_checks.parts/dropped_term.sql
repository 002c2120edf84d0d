-- One note per model and term that was dropped as constant or collinear. That is common in the models of diagnosis
-- groups, so theirs are listed only in `models.dropped_terms`.
select indicator, model_id, format('{} is {}, and was left out.', term, status) as note
from fitted_terms
inner join scoring_models using (indicator, model_id)
where diagnosis_group is null and status in ('constant', 'collinear')
