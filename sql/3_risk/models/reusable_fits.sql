-- Stored models that this run keeps: closed when they were fitted, under the same definition and on the same dates.
-- One stays closed even if this extract ends sooner.
select stored_fits.*
from stored_fits
semi join fit_windows using (indicator, model_hash, model_id, fitted_from, fitted_to)
where closed and not (select refit from this_run)
