-- Finds the signals on every chart, published or not. One row per control limit and case at which the CUSUM (the
-- running evidence that a unit's odds have changed) reaches its threshold h. `review_from` is the first case of the run
-- that led to the crossing.
select series.*, case_number, cusum, review_from
from cusums
-- A series is one chart under one control limit.
inner join series using (series_id, chart_id)
-- cusums fills in `review_from` only where the CUSUM has reached h.
where review_from is not null
