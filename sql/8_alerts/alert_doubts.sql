-- Shows a reviewer whether faulty data could have caused an alert. There is one row per active alert and possible data
-- problem (`doubt`), with the alert's figures after correcting for the problem, whether or not it explains the alert.
select alert_id, caveats.* exclude (period, found_id, variance, z)
from active_alerts
-- `found_id` is the alert's temporary number within this run, and `alert_id` is its permanent one.
inner join quantified_caveats as caveats using (found_id)
order by alert_id, doubt
