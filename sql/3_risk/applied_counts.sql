-- The pattern counts that each fitted model is applied to.
with usable as (
    select indicator, model_id from fits
    where method is not null
)

select pattern_counts.indicator, model_id, purpose, slice_from, pattern_id, cases, events
from pattern_counts
inner join fit_windows
    on pattern_counts.indicator = fit_windows.indicator and slice_from between applied_from and applied_to
where (fit_windows.indicator, model_id) in (select (indicator, model_id) from usable)
