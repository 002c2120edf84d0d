-- One row per crossing of one limit, under an indicator or one of its variations.
select series.*, place, cusum, review_from
from cusums
inner join series using (series_id)
where review_from is not null
