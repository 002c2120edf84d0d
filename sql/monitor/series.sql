-- One row per segment and limit: one CUSUM to run. A sensitivity variation runs under its indicator's own limits.
select
    (row_number() over (order by segment_id asc, direction desc, level asc))::integer as series_id,
    segment_id,
    segments.indicator,
    base_indicator,
    variation,
    segments.unit,
    direction,
    level,
    odds_ratio,
    h,
    reset,
    head_start,
    shift,
    (last_case + shift - cases + 1)::integer as first_place,
    last_case + shift as last_place
from segments
inner join thresholds on base_indicator = thresholds.indicator and segments.unit = thresholds.unit
