-- Every run finds its alerts afresh, so this step matches them to stored alerts, whose ids and reviews then carry over.
-- There is one row per stored alert (`alert_id`) that has a match, with the new alert that it matches (`found_id`).
-- Several stored alerts can match one new alert, and `continued_id` is the one whose id is kept.
with reviewed as (
    select alert_id, coalesce(arg_max(status, review_id) <> 'closed', true) as is_under_review
    from reviews
    -- Leave out reviews that are no longer in force, such as retracted ones.
    where stands
    group by alert_id
),

matches as (
    select alert_id, found_id, chart_id, alert_overlaps, state, is_under_review
    from alert_overlaps
    inner join earlier_alerts using (alert_id)
    inner join found_alerts using (found_id)
    left join reviewed using (alert_id)
    -- `alert_overlaps` counts the cases that the two share, which must be at least half of the smaller alert.
    where 2 * alert_overlaps >= least(earlier_alerts.cases, found_alerts.cases)
),

-- If two alerts that were merged separate again, each matches its own part.
matches_with_merges as (
    select *, state <> 'merged' and bool_or(state = 'merged') over (partition by found_id) as came_by_merging
    from matches
),

-- Each stored alert keeps one match, by the most shared cases. Before that, it prefers a match that no merged alert
-- has, and then the earlier chart, since renewing a baseline starts a new chart and can divide an alert.
claims as (
    select * from matches_with_merges
    qualify
        row_number() over (
            partition by alert_id order by came_by_merging asc, chart_id asc, alert_overlaps desc, found_id asc
        ) = 1
),

-- Hospital mergers that were in the last run's settings, and are not in this run's.
undone_mergers as (
    select unit from stored_chart_settings
    anti join chart_settings using (key, unit, value)
    where key = 'merged_into'
),

-- When a hospital merger is undone, the oldest matching alert takes back its id if it had been withdrawn, unless an
-- active match is under review.
restored as (
    select
        *,
        state = 'withdrawn' and exists (select 1 from undone_mergers) and alert_id = min(alert_id) over of_found
        and bool_or(is_under_review and state = 'active') over of_found is not true as is_restored
    from claims
    window of_found as (partition by found_id)
)

select
    alert_id,
    found_id,
    first_value(alert_id) over (
        partition by found_id
        order by
            -- After a restored alert, prefer an active one, then one under review, and then one that has been reviewed.
            is_restored desc, state = 'active' desc, is_under_review desc nulls last, alert_overlaps desc, alert_id asc
    ) as continued_id
from restored
