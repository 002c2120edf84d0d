-- The models that the state keeps: those that score cases in this run, and earlier ones that no refit or new definition
-- has replaced.
with scoring as (
    select
        indicator,
        model_hash,
        model_id,
        fitted_from,
        fitted_to,
        coalesce(reusable_fits.run_id, this_run.run_id) as run_id,
        fit_windows.closed or reusable_fits.closed is true as closed,
        fits.method,
        fits.cases,
        fits.events,
        fits.data_hash,
        fits.terms
    from fit_windows
    inner join fits using (indicator, model_id)
    left join reusable_fits using (indicator, model_hash, model_id, fitted_from, fitted_to)
    cross join this_run
    where purpose = 'score' and fits.method is not null
)

select * from scoring

union all by name

select stored_fits.*
from stored_fits
anti join scoring using (indicator, model_id)
left join risk_definitions as defined using (indicator)
cross join this_run
where defined.model_hash is null or (defined.model_hash = stored_fits.model_hash and not refit)
