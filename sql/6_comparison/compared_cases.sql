-- One row per scored case discharged in the comparison period: the months over which units are compared with one
-- another.
-- Kept as: a view.
select scored_cases.*
from scored_cases
inner join compared_periods using (indicator)
where discharged between from_date and to_date
