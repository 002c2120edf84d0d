-- Each case that an alert's window has held, with the first and last run in which it did. `last_run_id` is empty while
-- it still does, or did when the alert was last found. By these a later run knows the alert again, and knows what a
-- reviewer saw.
with found as (
    select alert_id, episode_id, discharged, found_episodes.observed
    from found_episodes
    inner join active_alerts using (found_id)
),

-- State format 1 kept no days or outcomes, so a case that is still there gets them now.
stored as (
    select
        kept.* replace (
            coalesce(kept.discharged, found.discharged) as discharged,
            coalesce(kept.observed, found.observed) as observed
        )
    from stored_alert_episodes as kept
    left join found using (alert_id, episode_id)
),

held as (
    select * from stored
    where last_run_id is null
),

-- If its ids are all new and its window is as it was, the reviewers of format 1 saw these cases too.
unchanged_from_format_1 as (
    select alert_id, min(held.first_run_id) as first_run_id
    from held
    inner join earlier_alerts using (alert_id)
    inner join active_alerts using (alert_id, from_date, to_date)
    where held.discharged is null and earlier_alerts.observed = active_alerts.observed
    group by alert_id
)

select * from stored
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

select found.*, coalesce(first_run_id, run_id) as first_run_id
from found
anti join held using (alert_id, episode_id, discharged, observed)
left join unchanged_from_format_1 using (alert_id)
cross join this_run
