-- A review can open or close an alert, which these two results show. Their steps are run again on what was published.

create table marked_charts as
select * replace (coalesce(last_direction, status) as status) from results.unit_status;

create table ranked_units as select * exclude (open_alerts, pattern) from results.priorities;

create table indicators as select * from results.indicators;
