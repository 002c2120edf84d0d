-- The models to validate: those of the latest window that scores cases.
with latest as (
    select indicator, model_id from scoring_models
    where is_latest
)

select fit_windows.*, resamples
from fit_windows
inner join risk_definitions using (indicator)
inner join latest using (indicator, model_id)
where resamples is not null
