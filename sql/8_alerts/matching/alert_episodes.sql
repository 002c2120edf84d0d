-- One row per alert and case that its window has ever held, with the first and last run in which it did. Later runs use
-- these to recognise the alert, and to know what a reviewer saw. `last_run_id` is empty if the window still held the
-- case when the alert was last found.
with found as (
    select alert_id, episode_id, discharged, found_episodes.observed
    from found_episodes
    inner join active_alerts using (found_id)
),

stored as (
    select * from stored_alert_episodes
    where last_run_id is null
)

select * from stored_alert_episodes
where last_run_id is not null

union all by name

select
    stored.* replace (
        case
            when alert_id in (select alert_id from active_alerts) and found.alert_id is null then run_id - 1
        end as last_run_id
    )
from stored
left join found using (alert_id, episode_id, discharged, observed)
cross join this_run

union all by name

select found.*, run_id as first_run_id
from found
anti join stored using (alert_id, episode_id, discharged, observed)
cross join this_run
