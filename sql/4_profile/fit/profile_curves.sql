-- One row per ROC curve of a profile: each model as a whole, and model 3 with the residuals of one `depth` alone.
-- Changes in AUC are measured from the last model without units.
with curves as (
    select indicator, model, 'all' as unit_type, null as depth
    from profile_fits

    union all

    select indicator, model, unit_type, depth
    from profile_fits
    inner join profile_unit_types using (indicator)
    where model = 3
)

select
    *,
    'model ' || concat_ws(' depth ', model, depth) as curve,
    'model ' || max(model) filter (where model < 3) over (partition by indicator) as reference_curve
from curves
