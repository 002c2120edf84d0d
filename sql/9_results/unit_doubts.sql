-- Lists the reasons to distrust a unit's comparison with other units. Any row here flags the unit in the funnel and the
-- other published tables. There is one row per indicator, unit and possible data problem or sensitivity check (`doubt`)
-- that could explain its result. `share_of_gap` is the share of observed minus expected that it accounts for.
-- This table uses no alert, so a preview of it need not make the steps on the next line.
-- To save time, a preview of this table skips: found_alerts and corrected_cusums.
select indicator, unit, doubt, observed, expected, share_of_gap, message, question
from quantified_caveats
-- Keep the rows about the comparison between units, and not about alerts, where the problem could explain the result.
where period = 'compared' and check_data_first
order by indicator, unit, doubt
