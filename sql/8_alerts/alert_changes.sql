-- One row per change that this run made to an alert, whether the alert is for a chart's signals or for an excess. These
-- rows extend alert_history and are announced in changes.
select * from signal_changes

union all

select alert_id, run_id, change, indicator, unit, direction, level, detail
from excess_alerts
cross join this_run
where change is not null
