-- Each unit's levels in the order in which to read them, with their least expected events. A level that stands out with
-- an excess has them all.
with events as (
    select
        indicator,
        unit,
        dimension,
        level,
        list(struct_pack(episode_id, discharged, risk) order by risk, episode_id) as events
    from breakdown_events
    group by all
)

select
    breakdowns.*,
    coalesce(direction = 'higher' and observed > expected, false) as holds_excess,
    if(holds_excess, events, list_slice(events, 1, 3)) as events
from breakdowns
left join events using (indicator, unit, dimension, level)
order by indicator, unit, dimension, level = 'unknown', try_cast(regexp_extract(level, '^\d+') as double), level
