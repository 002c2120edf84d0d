-- A review can open or close an alert, which these two results show. Their steps are run again on what was published.

create table marked_charts as
select
    unit_status.* replace (
        case
            when status <> 'worse' or last_direction = 'worse' then status
            when comparable is false then 'not comparable'
            else last_direction
        end as status
    )
from results.unit_status
inner join results.indicators using (indicator)
left join results.funnel
    on coalesce(parent_indicator, unit_status.indicator) = funnel.indicator and unit_status.unit = funnel.unit;

create table ranked_units as select * exclude (open_alerts, pattern, pattern_in_doubt) from results.priorities;

create table indicators as select * from results.indicators;

create table unit_doubts as select * from results.unit_doubts;
