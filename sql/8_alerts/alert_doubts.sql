-- Each active alert's doubts, whether or not they could explain it.
select alert_id, doubts.* exclude (period, group_id, indicator, unit)
from active_alerts
inner join weighed_doubts as doubts using (group_id)
order by alert_id, doubt
