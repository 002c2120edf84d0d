-- The tables that vladdb.toml is loaded into. Two more take their columns from vladdb/definitions/cohort.py:
--   cohort_definitions (indicator, cohort), where the struct `cohort` has a field for each key of [cohort], and
--   outcome_definitions (indicator, outcome), likewise. A range has the fields `lowest` and `highest`.

create table settings (
    max_rejected double, episodes_complete_from date, episodes_complete_to date, deaths_complete_from date,
    deaths_complete_to date, mapping_hash varchar
);

create table responses (direction varchar, level integer, response varchar);

create table indicator_definitions (indicator varchar, title varchar, definition varchar);

-- The sensitivity checks. Each is an indicator of its own in the tables below, which no result shows.
create table variations (indicator varchar, base_indicator varchar, variation varchar);

-- What steps name under "Needs".
create table keys_in_use (key varchar);

-- Each column of the episodes that an indicator reads, and the key that makes it do so. `kind` is flag, number, risk,
-- category or unit for a column that the key names, and empty for one with a fixed meaning, such as `died`.
create table used_columns (
    indicator varchar, listed integer, column_name varchar, kind varchar, used_by varchar, required boolean
);

create table period_definitions (
    indicator varchar, baseline_from date, baseline_to date, rolling_months integer, monitor_from date,
    monitor_to date, provisional_months integer
);

create table renewals (indicator varchar, renewed_on date);

-- `minimum_unit_type` holds the units whose cases min_unit_cases counts.
create table unit_definitions (indicator varchar, unit_type varchar, minimum_unit_type varchar);

-- Each list of ICD-10 ranges. `used_by` is its key, such as risk.comorbidities.
create table code_lists (
    list_id integer, indicator varchar, used_by varchar, name varchar, look_back_years integer,
    family varchar, weight double
);

-- The ends are written as listed_codes.sql compares them.
create table code_ranges (list_id integer, first_code varchar, last_code varchar);

create table lettered_categories (category varchar, sorts_as varchar);

create table procedure_ranges (indicator varchar, first_code varchar, last_code varchar);

create table risk_definitions (
    indicator varchar, model_hash varchar, select_backward boolean, is_supplied boolean, is_published boolean,
    recalibrate boolean, resamples integer, fits_monitored boolean,
    min_group_events integer, has_lookup boolean -- Empty and false without by_diagnosis.
);

-- kind: band (of age), category, flag, number, principal, comorbidity, index (of comorbidities), chapter (of ICD-10,
-- in the diagnosis group `other` alone), interaction or supplied (the risk itself).
create table risk_variables (
    indicator varchar, variable_order integer, variable varchar, kind varchar, reference varchar,
    lower_edges integer[], lowest_score double, knots double[], knot_count integer,
    parts varchar[] -- The two variables of an interaction.
);

create table chapters (chapter varchar, first_category varchar);

create table group_lookups (indicator varchar, prefix varchar, diagnosis_group varchar, title varchar);

create table published_terms (indicator varchar, diagnosis_group varchar, term varchar, estimate double);

create table monitor_definitions (
    indicator varchar, monitored boolean, reset varchar, head_start double, compare varchar, poisson_level double,
    overdispersed_level double, by_group boolean, peers varchar, comparison_months integer
);

create table breakdown_dimensions (indicator varchar, dimension varchar, age_edges integer[]);

-- The two with `is_pattern` are those by which a change from a unit's own baseline is judged.
create table limits (
    indicator varchar, direction varchar, listed integer, odds_ratio double, h double, run_length double,
    alarm_probability double, alarm_months integer, alarm_per varchar, is_pattern boolean
);

-- A restart with no unit is for all of them.
create table restarts (indicator varchar, unit varchar, restart_on date);

create table profiles (
    indicator varchar, outer_type varchar, inner_type varchar, risk_groups integer, method varchar, seed integer,
    chains integer, draws integer, rate_threshold double, icc_threshold double, auc_gain_threshold double
);

-- from_model: 2 for a patient term, 4 for a context term. `volume_of` is the unit type of a computed volume.
create table profile_variables (
    indicator varchar, variable varchar, from_model integer, reference varchar, volume_of varchar
);
