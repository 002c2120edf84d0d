-- One row per change to an alert in any run: the stored history, with this run's changes added.
select * from stored_alert_history
union all by name
select * from alert_changes
order by alert_id, run_id, change
