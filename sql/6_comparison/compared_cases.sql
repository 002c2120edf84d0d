-- The scored cases of the compared months.
-- Kept as: a view.
select scored_cases.*
from scored_cases
inner join compared_periods using (indicator)
where discharged between from_date and to_date
