-- One note per diagnosis group in which no case, or every case, had the event, so that no model could be fitted.
select indicator, model_id, 'No case or every case in the diagnosis group had the event, so all get one risk.' as note
from scoring_models
where method = 'pooled_rate' and cases > 0
