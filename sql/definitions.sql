-- The tables that vladdb.toml is loaded into. A `slot` is a position in an episode's `numbers` or `labels`.

create table settings (max_rejected double, episodes_complete_to date, deaths_complete_to date);

create table responses (level integer, response varchar);

-- One row per indicator, and one more for each of its sensitivity variations.
create table definitions (
    indicator varchar, base_indicator varchar, variation varchar, title varchar, definition varchar,
    model_hash varchar,
    by_diagnosis boolean, linked boolean, min_age integer, max_age integer, min_stay integer, max_stay integer,
    min_stay_if_survived integer, first_in_years integer, min_unit_cases integer, minimum_slot integer,
    outcome_kind varchar, outcome varchar, event_name varchar, outcome_days integer, outcome_from varchar,
    overnight_only boolean, outcome_slot integer,
    look_back_years integer, select_backward boolean, expected_slot integer,
    baseline_from date, baseline_to date, rolling_months integer,
    monitored boolean, monitor_from date, monitor_to date, unit_type varchar, unit_slot integer,
    reset varchar, head_start double, provisional_months integer
);

create table cohort_rules (indicator varchar, rule_order integer, code varchar, rule varchar);

-- `require` and `exclude`. An optional rule is skipped when the extract lacks its column.
create table flag_rules (
    indicator varchar, rule_order integer, column_name varchar, slot integer, wanted integer, optional boolean
);

-- Values without which an episode cannot be a case.
create table needed_values (indicator varchar, column_name varchar, number_slot integer, label_slot integer);

-- role: cohort, earlier (for first_in_years), outcome, principal, comorbidity or charlson.
create table code_groups (
    group_id integer, indicator varchar, role varchar, name varchar, look_back_years integer,
    family varchar, weight integer
);

create table code_ranges (group_id integer, first_code varchar, last_code varchar);

-- kind: band, category, number, principal, comorbidity, charlson or supplied (the risk itself).
create table risk_variables (
    indicator varchar, variable_order integer, variable varchar, kind varchar, slot integer, reference varchar
);

create table age_bands (indicator varchar, lower_edge integer);

create table limits (
    indicator varchar, direction varchar, listed integer, odds_ratio double, h double, run_length double,
    alarm_probability double, alarm_months integer
);

create table restarts (indicator varchar, restart_on date);

create table profiles (
    indicator varchar, outer_type varchar, outer_slot integer, inner_type varchar, inner_slot integer,
    risk_groups integer, method varchar, seed integer, chains integer, draws integer,
    rate_threshold double, icc_threshold double, auc_gain_threshold double
);

-- from_model: 2 for a patient term, 4 for a context term. A volume has its unit type in place of a slot.
create table profile_variables (
    indicator varchar, variable varchar, from_model integer, reference varchar, slot integer, volume_of varchar
);
