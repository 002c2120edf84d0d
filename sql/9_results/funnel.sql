-- One row per indicator and unit: its point and limits in the funnel plot, flagged if a possible data problem could
-- explain its result.
select *, (indicator, unit) in (select (indicator, unit) from unit_doubts) as check_data_first
from funnel_bands
order by indicator, unit
