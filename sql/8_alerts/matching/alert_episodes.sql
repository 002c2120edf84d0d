-- Records which cases each alert has covered, so that later runs can recognise the alert and know what a reviewer saw.
-- There is one row per alert, case and unbroken spell in the alert, with the first and last run of that spell.
-- `last_run_id` is empty if the alert still held the case when it was last found.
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
    -- End a spell at the previous run if the alert was found again, but without this case, date and outcome.
    stored.* replace (
        case
            when alert_id in (select alert_id from active_alerts) and found.alert_id is null then run_id - 1
        end as last_run_id
    )
from stored
left join found using (alert_id, episode_id, discharged, observed)
cross join this_run

union all by name

-- Start a spell for each case that is new to its alert.
select found.*, run_id as first_run_id
from found
anti join stored using (alert_id, episode_id, discharged, observed)
cross join this_run
