-- Every review.
select * from next_reviews
order by review_id
