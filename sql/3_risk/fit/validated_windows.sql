-- The models to validate: those of the latest window that scores cases.
select fit_windows.*, resamples
from fit_windows
inner join risk_definitions using (indicator)
semi join models using (indicator, model_id)
where resamples is not null
qualify fitted_to = max(fitted_to) over (partition by indicator)
