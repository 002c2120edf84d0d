-- Every alert there has been, with where its review stands, who owns it and when its answer is due. One that
-- someone has worked on is open until a person closes it, even if it is withdrawn or merged: a hospital holds a letter.
with counted as (
    select * from reviews
    where stands
),

statuses as (
    select
        *,
        status <> 'closed' and lag(status) over (partition by alert_id order by review_id) = 'closed' as opens_again
    from counted
    where status is not null
),

latest as (
    select
        alert_id,
        arg_max(status, review_id) as status,
        max(review_id) filter (where status = 'closed') as last_closed_id,
        max(review_id) filter (where opens_again) as opened_again_id
    from statuses
    group by alert_id
),

standing as (
    select
        alert_id,
        merged_into,
        if(unseen_cases > 0, 'reopened', coalesce(status, 'unreviewed')) as review_status,
        coalesce(opened_again_id, 0) as opened_again_id,
        -- Once an alert is open again, the dates of the round that closed it no longer bind anyone.
        if(review_status = 'closed', 0, coalesce(last_closed_id, 0)) as dates_after_id
    from all_alerts
    left join latest using (alert_id)
    left join closed_alerts using (alert_id)
),

reopenings as (
    select alert_id, max(run_id) as reopened_in from alert_history
    where change = 'reopened'
    group by alert_id
),

recorded as (
    select
        alert_id,
        merged_into,
        review_status,
        coalesce(bool_or(review_id > dates_after_id), false) as is_worked_on,
        arg_max(finding, review_id) filter (where review_id >= opened_again_id) as finding,
        -- Such a review marks the alert, until cases that it never saw reopen it.
        arg_max(finding = 'data' and (seen_run_id < reopened_in) is not true, review_id)
        filter (where finding is not null and review_id >= opened_again_id) is true as blames_data,
        arg_max(owner, review_id) as owner,
        arg_max(notified_on, review_id) filter (where review_id > dates_after_id) as notified_on,
        arg_max(due_on, review_id) filter (where review_id > dates_after_id) as due_on
    from standing
    left join counted using (alert_id)
    left join reopenings using (alert_id)
    group by all
),

-- An answer that was awaited for a merged alert is still awaited, for the alert that took it over.
taken_over as (
    select merged_into as alert_id, min(owner) as owner, min(notified_on) as notified_on, min(due_on) as due_on
    from recorded
    where review_status <> 'closed'
    group by merged_into
)

select
    all_alerts.* exclude (
        signal_keys, reopened_after, odds_ratio, h, unit_type, first_unit, awaiting_data, pattern,
        cases_since, observed_since, expected_since, expected_from, reason
    ) replace (check_data_first or blames_data as check_data_first),
    review_status,
    finding,
    nullif(coalesce(recorded.owner, taken_over.owner), '') as owner,
    coalesce(recorded.notified_on, taken_over.notified_on) as notified_on,
    coalesce(recorded.due_on, taken_over.due_on) as due_on,
    awaiting_data,
    pattern,
    cases_since,
    observed_since,
    expected_since,
    expected_from,
    review_status <> 'closed' and (state = 'active' or is_worked_on) as is_open,
    reason
from all_alerts
inner join recorded using (alert_id)
left join taken_over using (alert_id)
order by alert_id
