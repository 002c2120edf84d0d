-- A term separates events from non-events, so the fit used Firth's penalty.
select indicator, model_id, 'A term separates events from non-events, so the fit used Firth''s penalty.' as note
from scoring_models
where method = 'firth'
