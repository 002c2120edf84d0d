-- One row per alert ever raised, with its review status, its owner and the date when its response is due. An alert that
-- someone has worked on stays open until a person closes it, even if it is withdrawn or merged, because the hospital
-- may already have a letter about it.
with valid_reviews as (
    select * from reviews
    -- Leave out reviews that are no longer in force, such as retracted ones.
    where stands
),

latest as (
    select
        alert_id,
        arg_max(status, review_id) as status,
        max(review_id) filter (where status = 'closed') as last_closed_id
    from valid_reviews
    group by alert_id
),

statuses as (
    select
        alert_id,
        merged_into,
        -- A closed alert is reopened if it has gained cases that no reviewer saw.
        if(unseen_cases > 0, 'reopened', coalesce(status, 'unreviewed')) as review_status,
        -- Once a closed alert is open again, the dates that were set before it closed no longer apply.
        if(review_status = 'closed', 0, coalesce(last_closed_id, 0)) as dates_after_id
    from all_alerts
    left join latest using (alert_id)
    left join closed_alerts using (alert_id)
),

assignments as (
    select
        alert_id,
        merged_into,
        review_status,
        coalesce(bool_or(review_id > dates_after_id), false) as is_worked_on,
        arg_max(owner, review_id) as owner,
        arg_max(notified_on, review_id) filter (where review_id > dates_after_id) as notified_on,
        arg_max(due_on, review_id) filter (where review_id > dates_after_id) as due_on
    from statuses
    left join valid_reviews using (alert_id)
    group by all
),

-- A response that was due for a merged alert is still due, for the alert that took it over.
taken_over as (
    select merged_into as alert_id, min(owner) as owner, min(notified_on) as notified_on, min(due_on) as due_on
    from assignments
    where review_status <> 'closed'
    group by merged_into
)

select
    -- Internal columns are dropped, and the others are listed again below in their published order. `check_data_first`
    -- marks an alert that faulty data could explain, which is also so if a review found such a fault (`blames_data`).
    all_alerts.* exclude (
        signal_keys, reopened_after, odds_ratio, h, unit_type, first_unit, awaiting_data, pattern,
        cases_since, observed_since, expected_since, expected_from, reason, main_diagnosis, kind, event_name,
        check_data_reason, question
    ) replace (check_data_first or blames_data is true as check_data_first),
    review_status,
    finding,
    nullif(coalesce(assignments.owner, taken_over.owner), '') as owner,
    coalesce(assignments.notified_on, taken_over.notified_on) as notified_on,
    coalesce(assignments.due_on, taken_over.due_on) as due_on,
    awaiting_data,
    pattern,
    cases_since,
    observed_since,
    expected_since,
    expected_from,
    review_status <> 'closed' and (state = 'active' or is_worked_on) as is_open,
    reason,
    main_diagnosis,
    kind,
    event_name,
    nullif(concat_ws(' ', check_data_reason, if(blames_data, 'A review found a fault in its data.', null)), '')
        as check_data_reason,
    coalesce(question, if(blames_data, 'Have the records that a review found at fault been corrected?', null))
        as question,
    explained_by,
    answers,
    note,
    action
from all_alerts
inner join assignments using (alert_id)
left join taken_over using (alert_id)
left join alert_responses using (alert_id)
