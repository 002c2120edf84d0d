-- One row per crossing of one limit.
select series.*, case_number, cusum, review_from
from cusums
inner join series using (series_id, chart_id)
where review_from is not null
