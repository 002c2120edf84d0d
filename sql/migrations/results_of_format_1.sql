-- Until the next build, the results that release 1.0 published are read as if they had today's tables and columns.

create temp view alerts as
with filled as (
    select * from results.alerts
    union all by name
    select null::varchar as owner, null::date as notified_on, null::date as due_on, false as awaiting_data
    where false
)

select * replace (awaiting_data is true as awaiting_data) from filled;

create temp table changes (
    change_id integer, run_id integer, kind varchar, alert_id integer, indicator varchar, unit varchar, name varchar,
    direction varchar, level integer, message varchar, acknowledged boolean
);

create temp view data_quality as
select * replace (coalesce(message, kind) as message), 'reader' as audience, null::varchar as advice
from results.data_quality;

create temp view funnel as select *, false as check_data_first from results.funnel;

create temp view league_table as select *, false as check_data_first from results.league_table;

create temp view unit_status as select *, false as check_data_first from results.unit_status;

create temp table alert_doubts (alert_id integer, doubt varchar, check_data_first boolean, message varchar);

create temp table unit_doubts (indicator varchar, unit varchar, doubt varchar, message varchar);

create temp table source_counts (input varchar);
