-- The doubts that could explain where a unit stands.
-- Ignores: found_alerts and corrected_cusums.
select indicator, unit, doubt, observed, expected, share_of_gap, message, question
from quantified_caveats
where period = 'compared' and check_data_first
order by indicator, unit, doubt
