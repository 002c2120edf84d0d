-- One note per diagnosis group in which no case, or every case, had the event, so that no model could be fitted.
select indicator, model_id, 'No case or every case in the diagnosis group had the event, so all get one risk.' as note
from scoring_models
-- 'pooled_rate' means that one rate was used in place of a regression.
where method = 'pooled_rate' and cases > 0
