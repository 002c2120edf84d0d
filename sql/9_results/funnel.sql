-- The funnel, with the mark of each unit whose data could explain its place.
select *, (indicator, unit) in (select (indicator, unit) from unit_doubts) as check_data_first
from funnel_bands
order by indicator, unit
