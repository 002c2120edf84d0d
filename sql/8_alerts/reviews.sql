-- The reviews, with any that are being recorded. One `stands` unless it is retracted, or is a workbook's answer that
-- came in after a later one. Of two workbooks, the later is that of the later run, and then the one saved later. A
-- review that closed the alert is later if it was recorded after the workbook was saved. At a tie, closed stays closed.
with listed as (
    select * from stored_reviews
    union all by name
    select (select coalesce(max(review_id), 0) from stored_reviews) + position as review_id, * exclude (position)
    from new_review
),

retracted as (
    select retracts as review_id from listed
),

unretracted as (
    select *, answered_at is not null or answers is not null as is_workbook from listed
    anti join retracted using (review_id)
    where retracts is null
),

overtaken as (
    select late.review_id
    from unretracted as late
    inner join unretracted as other on late.alert_id = other.alert_id and late.review_id > other.review_id
    where
        late.answered_at is not null
        and (other.is_workbook or other.status = 'closed')
        and (if(other.is_workbook, late.seen_run_id, 0), late.answered_at, late.status = 'closed')
        < (
            if(other.is_workbook, other.seen_run_id, 0),
            coalesce(other.answered_at, date_trunc('second', other.reviewed_at)),
            other.status = 'closed'
        )
)

select
    *,
    review_id in (select review_id from unretracted) and review_id not in (select review_id from overtaken) as stands
from listed
order by review_id
