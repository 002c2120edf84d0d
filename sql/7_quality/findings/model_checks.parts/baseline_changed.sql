-- The data that a stored model was fitted on has changed.
select
    indicator,
    model_id,
    'The data that the stored model was fitted on has changed since. The model is kept; --refit replaces it.'
        as note
from fits
semi join models using (indicator, model_id)
where data_changed and method <> 'published'
