-- Each chart as it stands, marked if the unit's data could explain its place in the funnel, or any of its alerts.
with doubted as (
    select indicator, unit from weighed_doubts
    where period <> 'effect' and check_data_first
)

select *, (indicator, unit) in (select (indicator, unit) from doubted) as check_data_first
from chart_status
