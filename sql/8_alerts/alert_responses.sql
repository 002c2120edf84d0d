-- One row per alert that has a response, with the finding, note and action that now apply. A returned workbook replaces
-- all three, even with blanks, and so does opening a closed alert again. Only a Yes in a workbook counts as a cause.
-- `blames_data` is true if the response finds a fault in the data and none in care, until new cases reopen the alert.
with valid_reviews as (
    select
        *,
        answered_at is not null or answers is not null or (
            status <> 'closed' and lag(status ignore nulls) over (partition by alert_id order by review_id) = 'closed'
        ) as starts_afresh,
        -- Notes made during an investigation are not the conclusion of the review that closed it.
        arg_max(status, review_id) over (partition by alert_id) = 'closed'
        and review_id < max(review_id) filter (where status = 'closed') over (partition by alert_id) as is_interim
    from reviews
    where stands
),

current_reviews as (
    select * from valid_reviews
    qualify
        review_id >= coalesce(max(review_id) filter (where starts_afresh) over (partition by alert_id), 0)
        -- Keep a finding that was recorded with no status, since a reviewer may close the alert in two steps.
        and (is_interim and status <> 'closed') is not true
),

latest_responses as (
    select
        alert_id,
        arg_max(finding, review_id) as finding,
        arg_max(answers, review_id) as answers,
        arg_max(note, review_id) filter (where is_interim is not true) as note,
        arg_max(action, review_id) as action,
        arg_max(
            if(answers is null, [replace(finding, '_', ' ')], regexp_extract_all(answers, '(\w[\w ]*): yes', 1)),
            review_id
        ) filter (where finding is not null) as causes,
        arg_max(seen_run_id, review_id) filter (where finding is not null) as finding_run_id
    from current_reviews
    group by alert_id
),

reopenings as (
    select alert_id, max(run_id) as reopened_in from alert_history
    where change = 'reopened'
    group by alert_id
)

select
    latest_responses.* exclude (causes, finding_run_id),
    case when finding <> 'none' then array_to_string(causes, ', ') end as explained_by,
    finding = 'data' and not list_has_any(causes, ['resources', 'process', 'staff'])
    and (finding_run_id < reopened_in) is not true as blames_data
from latest_responses
left join reopenings using (alert_id)
