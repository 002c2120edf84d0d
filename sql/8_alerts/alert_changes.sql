-- Collects what this run did to alerts, for alert_history and for the announcements in changes. There is one row per
-- alert and change, such as 'appeared' or 'withdrawn'. An alert comes either from signals (a chart crossing its control
-- limit) or from an excess (a unit having clearly more events than expected, compared with other units).
select * from signal_changes

union all

select alert_id, run_id, change, indicator, unit, direction, level, detail
from excess_alerts
cross join this_run
where change is not null
