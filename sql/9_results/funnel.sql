-- The published funnel plot, which compares units' ratios of observed to expected events. There is one row per
-- indicator and unit, with its point and limits. `check_data_first` is true if unit_doubts lists a possible data
-- problem or sensitivity check that could explain its result.
select *, (indicator, unit) in (select (indicator, unit) from unit_doubts) as check_data_first
from funnel_bands
order by indicator, unit
