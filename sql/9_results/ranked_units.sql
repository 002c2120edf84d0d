-- Each unit's excess, summed over the indicators with one kind of event, and its rank among units of its type. An
-- indicator adds the gap of its counted cases, shrunk as its whole gap is. Gaps of both signs can shrink unequally, so
-- the sum is held between 0 and the unit's own observed less expected. The indicators' errors are taken as independent.
-- An indicator in which the unit is set apart adds nothing, and a unit that is set apart in all has no rank.
-- A unit is marked if the indicators whose data is in doubt make up a third of its excess, either way.
with doubted as (
    select indicator, unit, string_agg(message, ' ' order by doubt) as doubt
    from unit_doubts
    group by all
),

parts as (
    select
        compared_units.*,
        event_kind,
        event_kinds.unit_type,
        name,
        doubt,
        if(abs(observed - expected) > 1e-6, (predicted - expected) / (observed - expected), coalesce(reliability, 1))
        * (counted_observed - counted_expected) as counted_excess,
        coalesce(counted_expected / nullif(expected, 0), 1) as counted_share
    from compared_units
    inner join event_kinds using (indicator)
    inner join units using (indicator, unit)
    left join doubted using (indicator, unit)
    where is_own and counted_cases > 0
    qualify comparable = max(comparable) over (partition by event_kind, unit, event_kinds.unit_type)
),

summed as (
    select
        event_kind as event_name,
        unit,
        unit_type,
        comparable,
        min(name) as name,
        sum(counted_observed)::bigint as observed,
        sum(counted_expected order by indicator) as expected,
        min(from_date) as from_date,
        max(to_date) as to_date,
        string_agg(distinct compared_with, ', or ' order by compared_with) as compared_with,
        sum(counted_excess order by indicator) as total,
        sqrt(sum(counted_share * (predicted - predicted_lower) ^ 2 order by indicator)) as below,
        sqrt(sum(counted_share * (predicted_upper - predicted) ^ 2 order by indicator)) as above,
        first(indicator order by counted_excess desc, indicator asc) as top_indicator,
        sum(counted_excess order by indicator) filter (where doubt is not null) as doubted_excess,
        first(doubt order by abs(counted_excess) desc, indicator asc) filter (where doubt is not null) as top_doubt
    from parts
    group by event_kind, unit, unit_type, comparable
    -- An identifier that a hospital shares with another type of unit means the hospital.
    qualify row_number() over (partition by event_kind, unit order by unit_type <> 'hospital', unit_type) = 1
),

held as (
    select
        *,
        case
            when comparable then least(greatest(total, least(observed - expected, 0)), greatest(observed - expected, 0))
        end as excess
    from summed
)

select
    event_name,
    unit,
    unit_type,
    name,
    case
        when comparable then rank() over (partition by event_name, unit_type order by round(excess, 9) desc)
    end::integer as rank,
    excess,
    excess - below as excess_lower,
    excess + above as excess_upper,
    top_indicator as indicator,
    coalesce(doubted_excess / nullif(total, 0) >= 1 / 3, false) or not comparable as check_data_first,
    case when check_data_first then top_doubt end as doubt,
    observed,
    expected,
    from_date,
    to_date,
    comparable,
    compared_with
from held
