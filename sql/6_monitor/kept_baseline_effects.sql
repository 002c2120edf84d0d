-- The stored baseline effects that this run keeps with their model. A merger changes the units, so they are fitted anew.
with merged as (
    select indicator
    from stored_baseline_effects
    inner join input_mergers on unit = hospital or starts_with(unit, hospital || '/')
)

select stored_baseline_effects.*
from stored_baseline_effects
inner join design_periods using (indicator, model_id, unit_type)
anti join merged using (indicator)
where reused and not corrected
