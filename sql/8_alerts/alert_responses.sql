-- One row per alert with a response in force. A workbook is a whole response, so it replaces the finding, note and
-- action before it, even with blanks. So does a reviewer who opens a closed alert again. Only a Yes explains an alert.
-- A response `blames_data` if it gives no cause in care too, until cases that it never saw reopen the alert.
with counted as (
    select
        *,
        answered_at is not null or answers is not null or (
            status <> 'closed' and lag(status ignore nulls) over (partition by alert_id order by review_id) = 'closed'
        ) as starts_afresh,
        -- What was said during an investigation is not what the closed review found.
        arg_max(status, review_id) over (partition by alert_id) = 'closed'
        and review_id < max(review_id) filter (where status = 'closed') over (partition by alert_id) as is_interim
    from reviews
    where stands
),

in_force as (
    select * from counted
    qualify
        review_id >= coalesce(max(review_id) filter (where starts_afresh) over (partition by alert_id), 0)
        -- A finding that was recorded with no status is the first half of closing the alert.
        and (is_interim and status <> 'closed') is not true
),

said as (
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
    from in_force
    group by alert_id
),

reopenings as (
    select alert_id, max(run_id) as reopened_in from alert_history
    where change = 'reopened'
    group by alert_id
)

select
    said.* exclude (causes, finding_run_id),
    case when finding <> 'none' then array_to_string(causes, ', ') end as explained_by,
    finding = 'data' and not list_has_any(causes, ['resources', 'process', 'staff'])
    and (finding_run_id < reopened_in) is not true as blames_data
from said
left join reopenings using (alert_id)
