-- One note per model that was fitted with Firth's penalty, because a term separates events from non-events.
select indicator, model_id, 'A term separates events from non-events, so the fit used Firth''s penalty.' as note
from scoring_models
where method = 'firth'
