-- Pattern counts with their risks, under each model that is applied to them. Sums of `exact_risk` are exact, so that no
-- total depends on the order of the rows or on the number of threads.
select applied_counts.* exclude (window_id), risk_pattern, risk, risk::decimal(18, 17) as exact_risk
from applied_counts
inner join pattern_risks using (indicator, model_id, pattern_id)
