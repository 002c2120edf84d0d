-- Each change to an alert, in this run and all before it.
select * from next_alert_history
order by alert_id, run_id, change
