-- Each change to an alert.
select * from alert_history
