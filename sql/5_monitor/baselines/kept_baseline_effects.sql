-- The stored effects of baselines whose records have left the extract. A unit that has taken over another since has no
-- past, as its own was of other patients.
with kept as (
    select baseline_id, stored_baseline_effects.*
    from stored_baseline_effects
    inner join design_periods using (indicator, model_id, unit_type)
    where is_kept
),

grown as (
    select baseline_id, merged_unit as unit
    from kept
    inner join merged_units using (unit)
)

select * from kept
anti join grown using (baseline_id, unit)
