-- Until the next build, the results that release 1.0 published are read as if they had today's tables and columns.

create temp view alerts as
with filled as (
    select * from results.alerts
    union all by name
    select
        null::varchar as owner,
        null::date as notified_on,
        null::date as due_on,
        false as awaiting_data,
        null::varchar as pattern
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

create temp view unit_status as
select *, false as check_data_first, case when status in ('worse', 'better') then status end as last_direction
from results.unit_status;

create temp view indicators as
select *, 'all_units' as compare, null::varchar as parent_indicator, null::varchar as diagnosis_group
from results.indicators;

create temp view models as select *, null::varchar as diagnosis_group from results.models;

create temp view signal_summary as select *, null::double as units_by_variation from results.signal_summary;

create temp table unit_effects (
    indicator varchar, unit varchar, from_date date, to_date date, cases bigint, observed bigint, expected double,
    variance double, reliability double, probability_worse double, odds_ratio double, odds_ratio_lower double,
    odds_ratio_upper double, standardised_ratio double, standardised_ratio_lower double,
    standardised_ratio_upper double, excess double, excess_lower double, excess_upper double, check_data_first boolean
);

create temp table priorities (
    event_name varchar, unit varchar, unit_type varchar, name varchar, rank integer, excess double,
    excess_lower double, excess_upper double, indicator varchar, check_data_first boolean, doubt varchar,
    open_alerts bigint, pattern varchar
);

create temp table alert_doubts (alert_id integer, doubt varchar, check_data_first boolean, message varchar);

create temp table unit_doubts (indicator varchar, unit varchar, doubt varchar, message varchar);

create temp table source_counts (input varchar);

create temp table diagnosis_groups (indicator varchar, diagnosis_group varchar, title varchar, auc double);

create temp table group_outcomes (
    indicator varchar, unit varchar, diagnosis_group varchar, cases bigint, observed bigint, expected double
);

create temp table unit_context (
    indicator varchar, unit varchar, cases bigint, palliative_share double, symptom_share double, coding_depth double
);

create temp table case_risks (
    indicator varchar, episode_id varchar, unit varchar, discharged date, diagnosis_group varchar, model_id varchar,
    risk_pattern integer, observed integer, expected double, own_past_odds_ratio double
);

create temp table risk_patterns (
    indicator varchar, risk_pattern integer, term varchar, value double, centred_value double
);

create temp table model_terms (
    indicator varchar, model_id varchar, term varchar, variable varchar, estimate double, centred_estimate double
);

create temp table risk_factors (indicator varchar, unit varchar, term varchar);

create temp table spline_curves (
    indicator varchar, model_id varchar, variable varchar, value double, odds_ratio double
);

create temp table model_validation (indicator varchar, measure varchar);
