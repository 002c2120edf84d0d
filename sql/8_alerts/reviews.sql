-- The reviews, with any that is being recorded.
select * from stored_reviews
union all by name
select (select coalesce(max(review_id), 0) + 1 from stored_reviews) as review_id, * from new_review
order by review_id
