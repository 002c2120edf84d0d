-- The stored alerts that came from a chart's signals. An alert for an excess is followed in excess_alerts.
select * from relocated_alerts
where kind = 'signal'
