-- Every review.
select * from reviews
