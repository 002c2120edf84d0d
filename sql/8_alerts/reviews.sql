-- The reviews, with any that are being recorded.
select * from stored_reviews
union all by name
select (select coalesce(max(review_id), 0) from stored_reviews) + position as review_id, * exclude (position)
from new_review
order by review_id
