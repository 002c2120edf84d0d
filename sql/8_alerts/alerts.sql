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

recorded as (
    select
        alert_id,
        merged_into,
        review_status,
        coalesce(bool_or(review_id > dates_after_id), false) as is_worked_on,
        arg_max(finding, review_id) filter (where review_id >= opened_again_id) as finding,
        arg_max(owner, review_id) as owner,
        arg_max(notified_on, review_id) filter (where review_id > dates_after_id) as notified_on,
        arg_max(due_on, review_id) filter (where review_id > dates_after_id) as due_on
    from standing
    left join counted using (alert_id)
    group by all
),

-- An answer that was awaited for a merged alert is still awaited, for the alert that took it over.
taken_over as (
    select merged_into as alert_id, min(owner) as owner, min(notified_on) as notified_on, min(due_on) as due_on
    from recorded
    where review_status <> 'closed'
    group by merged_into
),

-- A review that blames the data marks the cases that it saw. Where marked alerts hold a third of the gaps of a unit's
-- active ones, in one indicator and direction, the rest are marked too: the unit gets one verdict.
marks as (
    select
        alert_id,
        check_data_first or (finding = 'data' and review_status <> 'reopened') is true as is_doubted,
        abs(observed - expected) as gap,
        is_doubted or (state = 'active' and 3 * sum(gap) filter (where is_doubted) over alike >= sum(gap) over alike)
        is true as is_marked
    from all_alerts
    inner join recorded using (alert_id)
    -- A stored alert's indicator may have left vladdb.toml, so its base is read from its published name.
    window alike as (partition by split_part(indicator, '/', 1), unit, direction, state)
)

select
    all_alerts.* exclude (
        signal_keys, reopened_after, odds_ratio, h, unit_type, first_unit, awaiting_data, pattern,
        cases_since, observed_since, expected_since, expected_from, reason
    ) replace (is_marked as check_data_first),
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
inner join marks using (alert_id)
left join taken_over using (alert_id)
order by alert_id
