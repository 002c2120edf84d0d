-- Stores every alert ever raised, one to a row, so that the next run can recognise it. An alert comes either from
-- signals (a chart crossing its control limit) or from an excess (a unit having clearly more events than expected,
-- compared with other units). The first query is empty, and only puts the columns in the stored order.
select * from stored_alerts
where false
union all by name
select * from signal_alerts
union all by name
select * exclude (change, detail) from excess_alerts
