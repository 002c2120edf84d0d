-- One row per segment and direction: a CUSUM against the unit's own past, which tells whether an alert shows a change.
-- A chart that is against its own past already needs no further shift.
with every_limit as (
    select * from pattern_limits
    union all
    select * from group_pattern_limits
)

select
    ((select coalesce(max(series_id), 0) from series) + row_number() over (order by segment_id, direction))::integer
        as series_id,
    indicator,
    unit,
    direction,
    odds_ratio,
    h,
    'zero' as reset,
    0 as head_start,
    if(compare = 'own_past', 1, exp(own_pasts.shift)) as odds_factor,
    segments.shift,
    (last_case + segments.shift - cases + 1)::integer as first_place
from segments
inner join every_limit using (indicator, unit)
inner join own_pasts using (indicator, unit)
inner join chart_definitions using (indicator)
