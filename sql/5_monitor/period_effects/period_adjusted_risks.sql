-- Each scored case, with what the other units' results in its month and diagnosis multiply its odds by.
-- Kept as: a view.
select case_months.*, coalesce(shared_odds, 1) as shared_odds
from case_months
left join shifts using (unit_id, month, diagnosis)
