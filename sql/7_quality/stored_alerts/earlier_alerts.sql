-- One row per alert from earlier runs that came from a chart's signals, to be matched with this run's alerts. Alerts
-- for an excess over the comparison period are followed in excess_alerts instead.
select * from relocated_alerts
where kind = 'signal'
