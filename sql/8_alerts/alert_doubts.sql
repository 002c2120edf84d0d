-- Each active alert's doubts, whether or not they could explain it.
select alert_id, doubts.* exclude (period, found_id, variance, z)
from active_alerts
inner join quantified_caveats as doubts using (found_id)
order by alert_id, doubt
