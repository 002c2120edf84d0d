-- Every alert there has been, as the state keeps it. The first, empty, query gives the columns the state's order.
select * from stored_alerts
where false
union all by name
select * from signal_alerts
union all by name
select * exclude (change, detail) from excess_alerts
