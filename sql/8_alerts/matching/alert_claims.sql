-- One row per stored alert that matches an alert found in this run, so that ids and reviews carry over. It matches the
-- one that shares most of its cases, if that is at least half of the smaller of the two. If a renewal divides an alert,
-- it matches the earlier part. Where several match one, `continued_id` is the id that is kept: an active alert's, then
-- one under review, then a reviewed one's. When a merger is undone, an alert that the merger withdrew comes before any
-- that it raised, unless one of those is under review.
with reviewed as (
    select alert_id, coalesce(arg_max(status, review_id) <> 'closed', true) as is_under_review
    from reviews
    where stands
    group by alert_id
),

matches as (
    select alert_id, found_id, chart_id, alert_overlaps, state, is_under_review
    from alert_overlaps
    inner join earlier_alerts using (alert_id)
    inner join found_alerts using (found_id)
    left join reviewed using (alert_id)
    where 2 * alert_overlaps >= least(earlier_alerts.cases, found_alerts.cases)
),

-- If two alerts that were merged separate again, each matches its own part.
matches_with_merges as (
    select *, state <> 'merged' and bool_or(state = 'merged') over (partition by found_id) as came_by_merging
    from matches
),

claims as (
    select * from matches_with_merges
    qualify
        row_number() over (
            partition by alert_id order by came_by_merging asc, chart_id asc, alert_overlaps desc, found_id asc
        ) = 1
),

undone_mergers as (
    select unit from stored_chart_settings
    anti join chart_settings using (key, unit, value)
    where key = 'merged_into'
),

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
            is_restored desc, state = 'active' desc, is_under_review desc nulls last, alert_overlaps desc, alert_id asc
    ) as continued_id
from restored
