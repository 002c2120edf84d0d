-- Combines an alert's reviews into the response that now applies. There is one row per reviewed alert, with its latest
-- finding (the cause that was found), note and action. A review is either entered by a reviewer or imported from a
-- workbook, the questionnaire that a hospital returns. `review_id` rises with each review that is recorded.
with valid_reviews as (
    select
        *,
        -- A workbook (which has `answered_at` or `answers`) replaces all earlier reviews, even with blanks. So does a
        -- review that opens a closed alert again.
        answered_at is not null or answers is not null or (
            status <> 'closed' and lag(status ignore nulls) over (partition by alert_id order by review_id) = 'closed'
        ) as starts_afresh,
        -- Notes made during an investigation are not the conclusion of the review that closed it.
        arg_max(status, review_id) over (partition by alert_id) = 'closed'
        and review_id < max(review_id) filter (where status = 'closed') over (partition by alert_id) as is_interim
    from reviews
    -- Leave out reviews that are no longer in force, such as retracted ones.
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
            -- A workbook's causes are the questions that it answers Yes. Any other review has its finding as its cause.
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
    -- The response blames the data if it finds a fault there and none in care. That lapses if new cases reopened the
    -- alert after the run whose results the reviewer saw.
    finding = 'data' and not list_has_any(causes, ['resources', 'process', 'staff'])
    and (finding_run_id < reopened_in) is not true as blames_data
from latest_responses
left join reopenings using (alert_id)
