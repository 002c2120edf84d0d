-- The stored baseline effects that this run keeps with their model. They are fitted anew if the units have changed:
-- by a merger, or as the baseline's records of another have arrived. So are those that were stored without quarters.
with changed as (
    select indicator
    from stored_baseline_effects
    semi join merged_units using (unit)
    union all
    select indicator
    from unit_months
    left join stored_baseline_effects using (indicator, unit)
    where in_baseline and quarter_variance is null
)

select stored_baseline_effects.*
from stored_baseline_effects
inner join design_periods using (indicator, model_id, unit_type)
anti join changed using (indicator)
where reused and not corrected
