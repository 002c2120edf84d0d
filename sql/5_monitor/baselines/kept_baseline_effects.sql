-- One row per baseline and unit, with the baseline effect that an earlier run stored. It is used once the baseline's
-- records have left the extract and cannot be fitted again. A unit that has since absorbed another is left out, because
-- its stored effect describes different patients.
with kept as (
    select baseline_id, stored_baseline_effects.*
    from stored_baseline_effects
    inner join design_periods using (indicator, model_id, unit_type)
    -- `is_kept` marks a baseline whose records have left the extract.
    where is_kept
),

enlarged_units as (
    select baseline_id, merged_unit as unit
    from kept
    inner join merged_units using (unit)
)

select * from kept
anti join enlarged_units using (baseline_id, unit)
