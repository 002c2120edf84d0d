-- What this run did to each alert, of either kind.
select * from signal_changes

union all

select alert_id, run_id, change, indicator, unit, direction, level, detail
from excess_alerts
cross join this_run
where change is not null
