-- One row per active alert and possible data problem (`doubt`), with the alert's figures after correcting for it. A
-- problem is listed whether or not it explains the alert.
select alert_id, caveats.* exclude (period, found_id, variance, z)
from active_alerts
inner join quantified_caveats as caveats using (found_id)
order by alert_id, doubt
