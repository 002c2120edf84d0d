-- A diagnosis group has no events, or nothing else.
select indicator, model_id, 'The diagnosis group had no events, or no others, so all its cases get one risk.' as note
from scoring_models
where method = 'pooled_rate' and cases > 0
