-- One row per alert ever raised, for signals or for an excess, as it is stored for the next run. The first query is
-- empty, and only puts the columns in the stored order.
select * from stored_alerts
where false
union all by name
select * from signal_alerts
union all by name
select * exclude (change, detail) from excess_alerts
