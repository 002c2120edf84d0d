-- Every alert there has been.
select * from all_alerts
