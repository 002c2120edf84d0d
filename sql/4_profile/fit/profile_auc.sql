-- One row per ROC curve of a profile: its AUC, and the change from the last model without units. The change has no
-- interval, because DeLong's is not valid for nested models on the cases that they were fitted to.
select
    profile_curves.indicator,
    model,
    unit_type,
    own.auc,
    own.auc_lower,
    own.auc_upper,
    own.auc - base.auc as auc_change,
    null::double as auc_change_lower,
    null::double as auc_change_upper
from profile_curves
inner join areas as own using (indicator, curve)
left join areas as base
    on profile_curves.indicator = base.indicator and reference_curve = base.curve and own.curve <> base.curve
order by profile_curves.indicator asc, model asc, depth asc nulls first
