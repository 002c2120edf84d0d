-- One row per segment and limit: one CUSUM to run.
select
    (row_number() over (order by segment_id asc, direction desc, level asc))::integer as series_id,
    segment_id,
    indicator,
    unit,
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
inner join chart_definitions using (indicator)
inner join thresholds using (indicator, unit)
