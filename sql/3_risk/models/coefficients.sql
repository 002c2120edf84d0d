-- One row per fitted term of each model that scores cases.
select *
from odds_ratios
semi join scoring_models using (indicator, model_id)
order by indicator, model_id, term <> 'intercept', term
