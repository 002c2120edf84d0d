-- One row per case at which a CUSUM reaches its threshold h, on any chart, published or not. `review_from` is the first
-- case of the run that led to the crossing.
select series.*, case_number, cusum, review_from
from cusums
-- A series is one chart under one control limit.
inner join series using (series_id, chart_id)
where review_from is not null
