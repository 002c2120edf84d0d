-- Makes the tables that the monitoring steps read, from the cases that a caller passes to `vladdb.monitor` (`given`),
-- so that the steps run without a project. There is no baseline, so the limits are designed for those cases themselves.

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
with sizes as (
    select
        chart_id,
        count(*) as cases,
        count(*) / (select date_diff('month', min(discharged), max(discharged)) + 1 from given) as cases_per_month,
        sum(expected::decimal(18, 17))::double as expected,
        sum((expected * (1 - expected))::decimal(18, 17))::double as variance
    from monitored_cases
    group by chart_id
),

with_median_unit as (
    select
        chart_id,
        case when chart_id is not null then [min(cases)] end as segment_cases,
        median(cases_per_month) as cases_per_month,
        1 - sum(variance order by chart_id) / nullif(sum(expected order by chart_id), 0) as risk,
        sum(variance order by chart_id) / sum(cases) as case_variance
    from sizes
    group by rollup (chart_id)
)

select
    with_median_unit.*,
    1 as baseline_id,
    indicator as base_indicator,
    head_start,
    cases_per_month * case_variance as information,
    information as design_information,
    risk as design_risk,
    false as is_pattern,
    false as is_group,
    false as in_baseline,
    0 as baseline_error,
    0 as additive_variance,
    1 as variance_factor,
    0 as adjustment_noise,
    null::double as mean,
    null::double as variance
from with_median_unit
cross join monitor_definitions;

create table hospitals_of_units (indicator varchar, unit varchar, hospital varchar);
