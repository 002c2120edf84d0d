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

alter table alerts add column awaiting_data boolean default false;

-- A signal's key no longer ends with an episode_id, which a new extract may change.
update alerts set signal_keys = list_transform(signal_keys, lambda key: regexp_extract(key, '^([^|]*\|){3}[^|]*'));

alter table alert_episodes add column first_run_id integer default 0;
alter table alert_episodes add column last_run_id integer;

-- An alert that stands reopened had none of its present window when it was closed, as far as is known.
update alert_episodes set first_run_id = (select max(run_id) from runs)
where
    alert_id in (
        select alert_id
        from alerts
        inner join reviews using (alert_id)
        group by alert_id, reopened_after
        having max(review_id) <= reopened_after
    );

create table findings (kind varchar, indicator varchar, unit varchar, subject varchar);

-- The last run's news may not have been listed yet.
create table changes as
select
    row_number() over (order by alert_id, change) as change_id,
    run_id,
    change as kind,
    alert_id,
    alerts.indicator,
    alerts.unit,
    name,
    alerts.direction,
    alert_history.level,
    detail as message,
    false as acknowledged
from alert_history
inner join alerts using (alert_id)
where run_id = (select max(run_id) from runs) and change not in ('moved', 'fell');

create table baseline_effects (indicator varchar, conditional_variance double);
create table group_baselines (indicator varchar);
create table model_groups (indicator varchar);
create table spline_knots (indicator varchar);
