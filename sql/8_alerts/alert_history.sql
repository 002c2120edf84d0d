-- Each change to an alert, with this run's added.
select * from stored_alert_history
union all by name
select * from alert_changes
order by alert_id, run_id, change
