-- The profile's ROC curves, each with its name and area.
with converged_models as (
    select indicator, model from profile_models
    where converged
)

select
    format(
        'Model {}: {}',
        model,
        case
            when unit_type <> 'all' then replace(unit_type, '_', ' ') || ' alone'
            else ['risk score', 'with patient terms', 'with random effects', 'with context'][model]
        end
    ) as curve,
    point,
    false_positive_rate,
    true_positive_rate,
    auc,
    auc_lower,
    auc_upper
from profile_roc
inner join profile_auc using (indicator, model, unit_type)
semi join converged_models using (indicator, model)
where indicator = $indicator and auc is not null
order by model, unit_type = 'all', unit_type, point
