-- Pattern counts with their risks, under each model that is applied to them.
select indicator, model_id, purpose, slice_from, pattern_id, risk_pattern, cases, events, risk
from applied_counts
inner join pattern_risks using (indicator, model_id, pattern_id)
