-- What `vladdb.monitor` gives the steps in place of a project, from the caller's rows in `given`.
-- With no baseline, the limits are designed for the rows themselves.

create table monitored_cases as
select
    indicator,
    unit,
    (row_number() over (partition by unit order by sort_key, episode_id, row_place))::integer as case_number,
    1 as segment,
    coalesce(episode_id, row_place::varchar) as episode_id,
    discharged,
    'supplied' as model_id,
    observed::integer as observed,
    expected,
    expected::decimal(18, 17) as exact_expected
from given
cross join monitor_definitions;

create table case_mix as
select indicator, expected as risk, count(*) as cases
from monitored_cases
group by all;

create table volumes as
select
    indicator,
    unit,
    count(*) / (select date_diff('month', min(discharged), max(discharged)) + 1 from given) as cases_per_month
from monitored_cases
group by all;

create table indicator_dates as
select indicator, null::date as provisional_from, false as has_baseline
from monitor_definitions;

create table group_indicators (indicator varchar, base_indicator varchar, diagnosis_group varchar);

create table group_limit_designs (indicator varchar, base_indicator varchar, direction varchar, listed integer);

create table own_pasts (
    indicator varchar, unit varchar, mean double, variance double, shift double, shift_variance double
);

create table pattern_series (
    series_id integer,
    odds_ratio double,
    h double,
    reset varchar,
    head_start double,
    first_place integer,
    odds_factor double
);
