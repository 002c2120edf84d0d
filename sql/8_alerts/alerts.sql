-- Every alert there has been, with where its review stands, who owns it and when its answer is due.
with statuses as (
    select
        *,
        status <> 'closed' and lag(status) over (partition by alert_id order by review_id) = 'closed' as opens_again
    from reviews
    where status is not null
),

latest as (
    select
        alert_id,
        max(review_id) as status_review_id,
        arg_max(status, review_id) as status,
        arg_max(seen_run_id, review_id) as seen_run_id,
        coalesce(max(review_id) filter (where status = 'closed'), 0) as last_closed_id,
        coalesce(max(review_id) filter (where opens_again), 0) as opened_again_id
    from statuses
    group by alert_id
),

-- A review closes only what its writer saw.
outgrown as (
    select distinct alert_id, true as is_outgrown
    from latest
    inner join alert_history using (alert_id)
    where status = 'closed' and run_id > seen_run_id and change in ('rose', 'extended')
),

standing as (
    select
        alert_id,
        case
            when status_review_id <= reopened_after or is_outgrown then 'reopened'
            else coalesce(status, 'unreviewed')
        end as review_status,
        coalesce(opened_again_id, 0) as opened_again_id,
        -- Once an alert is open again, the dates of the round that closed it no longer bind anyone.
        if(review_status = 'closed', 0, coalesce(last_closed_id, 0)) as dates_after_id
    from all_alerts
    left join latest using (alert_id)
    left join outgrown using (alert_id)
),

recorded as (
    select
        alert_id,
        arg_max(finding, review_id) filter (where review_id >= opened_again_id) as finding,
        nullif(arg_max(owner, review_id), '') as owner,
        arg_max(notified_on, review_id) filter (where review_id > dates_after_id) as notified_on,
        arg_max(due_on, review_id) filter (where review_id > dates_after_id) as due_on
    from reviews
    inner join standing using (alert_id)
    group by alert_id
)

select all_alerts.* exclude (signal_keys, reopened_after), review_status, finding, owner, notified_on, due_on
from all_alerts
inner join standing using (alert_id)
left join recorded using (alert_id)
order by alert_id
