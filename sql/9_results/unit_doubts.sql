-- One row per indicator, unit and possible data problem or sensitivity check (`doubt`) that could explain how the unit
-- compares with the others. Any row here flags the unit in the funnel and the other published tables.
-- It uses no alert, so a preview of it need not make the steps on the next line.
-- To save time, a preview of this table skips: found_alerts and corrected_cusums.
select indicator, unit, doubt, observed, expected, share_of_gap, message, question
from quantified_caveats
where period = 'compared' and check_data_first
order by indicator, unit, doubt
