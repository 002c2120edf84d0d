-- What a command tells the steps about itself.

create table this_run (
    run_id integer, started_at timestamp, seconds double, vladdb_version varchar, duckdb_version varchar,
    definitions_hash varchar, refit boolean, label varchar, inputs_hash varchar
);

create table step_times (step varchar, seconds double, row_count bigint);

create table new_review (
    position integer, alert_id integer, status varchar, finding varchar, note varchar, reviewed_by varchar,
    reviewed_at timestamp, owner varchar, notified_on date, due_on date, answers varchar, action varchar,
    seen_run_id integer, answered_at timestamp, retracts integer, recorded_for varchar, case_notes varchar
);
