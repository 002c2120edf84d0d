-- Each case that an alert's window has held, with the first and last run in which it did. `last_run_id` is empty while
-- it still does, or did when the alert was last found. By these a later run knows the alert again, and knows what a
-- reviewer saw.
with found as (
    select alert_id, episode_id, discharged, found_episodes.observed
    from found_episodes
    inner join active_alerts using (found_id)
),

held as (
    select * from stored_alert_episodes
    where last_run_id is null
)

select * from stored_alert_episodes
where last_run_id is not null

union all by name

select
    held.* replace (
        case
            when alert_id in (select alert_id from active_alerts) and found.alert_id is null then run_id - 1
        end as last_run_id
    )
from held
left join found using (alert_id, episode_id, discharged, observed)
cross join this_run

union all by name

select found.*, run_id as first_run_id
from found
anti join held using (alert_id, episode_id, discharged, observed)
cross join this_run
