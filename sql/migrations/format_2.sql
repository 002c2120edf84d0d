-- Turns a copy of a state of format 1 into format 2.

alter table fits add column from_format_1 boolean default true;

alter table reviews add column owner varchar;
alter table reviews add column notified_on date;
alter table reviews add column due_on date;
alter table reviews add column answers varchar;
alter table reviews add column action varchar;
alter table reviews add column seen_run_id integer;

-- A reviewer saw the last run before the review. A run's start was rounded down to the second, so it may have been
-- up to a second later.
update reviews set seen_run_id = greatest(
    (
        select max(run_id) from runs
        where started_at + interval 1 second <= reviewed_at
    ),
    (
        select first_run_id from alerts
        where alerts.alert_id = reviews.alert_id
    )
);
