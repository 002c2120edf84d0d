-- The risk model's ROC curves, each with its area.
select period, point, false_positive_rate, true_positive_rate, auc, auc_lower, auc_upper
from roc_curves
inner join model_fit using (indicator, period)
where indicator = $indicator and not refitted and auc is not null
order by period, point
