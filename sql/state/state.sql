-- state.duckdb, format version 4. A change here needs a new version, and a file in migrations/.
-- A build reads each table but `format` as stored_NAME, and replaces it with the step NAME: see store/state.py.

create table format as select 4 as version;

create table fits (
    indicator varchar, model_hash varchar, model_id varchar, fitted_from date, fitted_to date, run_id integer,
    closed boolean, method varchar, cases bigint, events bigint, data_hash varchar,
    terms struct(term varchar, status varchar, estimate double, std_error double, p_value double)[]
);

-- What a model's terms mean is kept with it. `categories` are those that the baseline had.
create table model_groups (
    indicator varchar, model_hash varchar, diagnosis_group varchar, categories varchar[], leading_category varchar
);

create table spline_knots (indicator varchar, model_hash varchar, variable varchar, knots double[]);

-- The baseline's case mix, volumes and effects are kept with its model, so that what follows from them holds still too.
create table case_mix (indicator varchar, model_id varchar, risk double, cases bigint);

create table volumes (
    indicator varchar, model_id varchar, unit_type varchar, unit varchar, cases_per_month double, mean_risk double,
    mean_variance double
);

create table baseline_effects (
    indicator varchar, model_id varchar, unit_type varchar, unit varchar, mean double, mean_variance double,
    variance double, effect double, conditional_variance double, quarter_variance double, others_variance double,
    set_apart boolean, multiplicative double, additive double, effect_error double, adjustment_error double,
    cases bigint, events bigint, moved_from date, later_factor double
);

create table group_baselines (
    indicator varchar, model_id varchar, unit_type varchar, unit varchar, diagnosis_group varchar, cases bigint,
    observed bigint, expected double, variance double
);

create table alerts (
    alert_id integer, indicator varchar, unit varchar, name varchar, direction varchar, state varchar,
    merged_into integer, level integer, signals integer, from_case integer, to_case integer, from_date date,
    to_date date, signalled_on date, cases integer, observed integer, expected double, provisional boolean,
    check_data_first boolean, response varchar, first_run_id integer, is_new boolean, signal_keys varchar[],
    pattern varchar,
    reopened_after integer, -- While it is announced as reopened, the review that had closed it.
    odds_ratio double, h double, -- Of the limit that gives it its level.
    unit_type varchar, awaiting_data boolean,
    first_unit varchar, -- Its unit before any merger.
    cases_since integer, observed_since integer, expected_since double, expected_from varchar, reason varchar,
    main_diagnosis varchar, kind varchar, event_name varchar, check_data_reason varchar, question varchar
);

create table alert_episodes (
    alert_id integer, episode_id varchar, discharged date, observed integer, first_run_id integer, last_run_id integer
);

create table alert_history (
    alert_id integer, run_id integer, change varchar, indicator varchar, unit varchar, direction varchar,
    level integer, detail varchar
);

create table reviews (
    review_id integer, alert_id integer, status varchar, finding varchar, note varchar, reviewed_by varchar,
    reviewed_at timestamp, owner varchar, notified_on date, due_on date, answers varchar, action varchar,
    seen_run_id integer, answered_at timestamp, retracts integer, recorded_for varchar, case_notes varchar
);

create table changes (
    change_id integer, run_id integer, kind varchar, alert_id integer, indicator varchar, unit varchar, name varchar,
    direction varchar, level integer, message varchar, acknowledged boolean
);

create table findings (kind varchar, indicator varchar, unit varchar, subject varchar);

-- By these the next run can say what has changed.
create table chart_settings (indicator varchar, unit varchar, key varchar, value varchar);

create table runs (
    run_id integer, started_at timestamp, seconds double, vladdb_version varchar, duckdb_version varchar,
    definitions_hash varchar, refit boolean, rows_read bigint, rows_rejected bigint, last_discharged date,
    label varchar, inputs_hash varchar
);

create table run_steps (run_id integer, step varchar, seconds double, row_count bigint);

create table unit_history (
    run_id integer, indicator varchar, unit varchar, from_date date, to_date date, observed bigint, expected double,
    band varchar, verdict varchar, verdict_label varchar
);

create table unit_moves (
    run_id integer, indicator varchar, unit varchar, cause varchar, observed bigint, expected double
);

-- The last run's figures by month, and its verdicts, from which the next run works out why each has moved.
create table compared_months (
    indicator varchar, unit varchar, month date, cases bigint, observed bigint, modelled double, expected double
);

create table verdicts (event_name varchar, unit varchar, verdict varchar);

-- What each run held of its last twelve months, by which later runs measure how late records arrive.
create table arrivals (run_id integer, input varchar, month date, age integer, records bigint, events bigint);
