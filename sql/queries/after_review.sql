-- Makes the tables that unit_status and priorities read, from the published results. A review can open, close or flag
-- an alert, so those two steps are run again after it, without a build.

create table chart_status as
select * exclude (status, check_data_first, detectable_odds_ratio, hospital, base_indicator, chart_group)
from results.unit_status;

create table ranked_units as
select
    * exclude (
        verdict, verdict_label, reason, question, summary, alert_id, open_alerts, pattern, pattern_in_doubt,
        pattern_provisional, hospital
    )
from results.priorities;

create table unit_limits as select * from results.unit_limits;

create table funnel as select * from results.funnel;

create table indicators as select * from results.indicators;

create table diagnosis_groups as select * from results.diagnosis_groups;

create table unit_doubts as select * from results.unit_doubts;

create table alert_doubts as select * from results.alert_doubts;
