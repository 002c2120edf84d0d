-- What `vladdb.monitor` gives the steps in place of a project, from the caller's rows in `given`.
-- With no baseline, the limits are designed for the rows themselves.

insert into keys_in_use values ('monitor');

create table charts as
select
    (row_number() over (order by unit))::integer as chart_id,
    chart_id as cases_of,
    chart_id as limits_of,
    indicator,
    indicator as base_indicator,
    null::varchar as diagnosis_group,
    unit,
    1 as baseline_id,
    count(*) as cases,
    0 as cases_before,
    true as is_drawn,
    null::varchar as compare,
    reset,
    head_start,
    false as has_baseline,
    null::date as provisional_from
from given
cross join monitor_definitions
group by indicator, unit, reset, head_start;

create table monitored_cases as
select
    chart_id,
    1 as segment,
    discharged,
    row_number() over (order by sort_key, episode_id, given_row) as tie_break,
    coalesce(episode_id, given_row::varchar) as episode_id,
    'supplied' as model_id,
    observed::integer as observed,
    expected
from given
inner join charts using (unit);

create table case_mix as
select 1 as baseline_id, expected as risk, count(*) as cases
from given
group by all;

create table chart_sizes as
select
    chart_id,
    baseline_id,
    base_indicator,
    false as is_pattern,
    false as is_group,
    compare,
    head_start,
    median(cases / (select date_diff('month', min(discharged), max(discharged)) + 1 from given)) as cases_per_month,
    cases_per_month as designed_per_month,
    case when chart_id is not null then [min(cases)] end as segment_cases,
    0 as past_log_odds,
    0 as past_variance,
    0 as against_others,
    null::double as variance
from charts
group by baseline_id, base_indicator, compare, head_start, rollup (chart_id);
