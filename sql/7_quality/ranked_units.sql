-- Each unit's shrunken excess, summed over the indicators with one kind of event, and its rank among units of its type.
-- The indicators' errors are taken as independent. A unit is marked if the indicators whose data is in doubt make up
-- a third of its excess, either way.
with doubted as (
    select indicator, unit, string_agg(message, ' ' order by doubt) as doubt
    from weighed_doubts
    where period = 'effect' and check_data_first
    group by all
),

parts as (
    select effect_excess.*, event_kind, event_kinds.unit_type, name, doubt
    from effect_excess
    inner join event_kinds using (indicator)
    inner join units using (indicator, unit)
    left join doubted using (indicator, unit)
    where counted_cases > 0
),

summed as (
    select
        event_kind as event_name,
        unit,
        unit_type,
        min(name) as name,
        sum(counted_excess order by indicator) as total,
        sqrt(sum((counted_excess - counted_excess_lower) ^ 2 order by indicator)) as below,
        sqrt(sum((counted_excess_upper - counted_excess) ^ 2 order by indicator)) as above,
        first(indicator order by counted_excess desc, indicator asc) as top_indicator,
        sum(counted_excess order by indicator) filter (where doubt is not null) as doubted_excess,
        first(doubt order by abs(counted_excess) desc, indicator asc) filter (where doubt is not null) as top_doubt
    from parts
    group by event_kind, unit, unit_type
    -- An identifier that a hospital shares with another type of unit means the hospital.
    qualify row_number() over (partition by event_kind, unit order by unit_type <> 'hospital', unit_type) = 1
)

select
    event_name,
    unit,
    unit_type,
    name,
    (rank() over (partition by event_name, unit_type order by round(total, 9) desc))::integer as rank,
    total as excess,
    total - below as excess_lower,
    total + above as excess_upper,
    top_indicator as indicator,
    coalesce(doubted_excess / nullif(total, 0) >= 1 / 3, false) as check_data_first,
    case when check_data_first then top_doubt end as doubt
from summed
