-- A review can open, close or mark an alert, which unit_status and priorities show. Their steps are run again on what
-- was published.

create table chart_status as
select * exclude (check_data_first) replace (coalesce(last_direction, status) as status) from results.unit_status;

create table ranked_units as
select * exclude (open_alerts, pattern, pattern_in_doubt, pattern_provisional) from results.priorities;

create table funnel as select * from results.funnel;

create table indicators as select * from results.indicators;

create table unit_doubts as select * from results.unit_doubts;
