-- One row per scored case, with its period effect as an odds ratio, `shared_odds`: how the other units' results changed
-- in its month and diagnosis. It is 1 where there is no estimate. `expected` is still the risk model's own.
-- Kept as: a view.
select case_months.*, coalesce(shared_odds, 1) as shared_odds
from case_months
left join period_effects using (unit_id, month, diagnosis)
