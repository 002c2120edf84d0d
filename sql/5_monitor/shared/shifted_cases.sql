-- Each scored case, with what the other units' results in its month and diagnosis multiply its odds by.
-- Kept as: a view.
select monthly_cases.*, coalesce(shared_odds, 1) as shared_odds
from monthly_cases
left join shifts using (unit_id, month, diagnosis)
