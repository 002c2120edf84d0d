-- Did it change? An alert's pattern is the first of these that holds.
-- `unclear`: its unit has no past, or it is a better alert of a unit that is set apart.
-- `changed`: its chart is against the unit's own past, or such a chart signals the same way within its window. That
-- signal does not count if the unit had moved that way within its baseline.
-- `long_standing`: the unit's baseline effect lay that way with a probability of 0.9 or more, as did its counts.
-- `shared`: what the other units share closes half its gap or more. Otherwise it is `unclear`.
with own_past_signals as (
    select indicator, unit, direction, case_number from crossings
    anti join moved_baselines using (baseline_id, unit, direction)
    where chart_kind = 'pattern'
),

set_apart as (
    select indicator, unit from compared_units
    where is_own and not comparable
),

changed as (
    select found_id
    from found_alerts
    inner join own_past_signals using (indicator, unit, direction)
    where case_number between from_case and to_case
),

long_standing as (
    select baseline_id, indicator, unit, if(probability_worse > 0.5, 'worse', 'better') as direction
    from baseline_comparisons
    where
        is_own and comparable
        and (
            (probability_worse >= 0.9 and observed > modelled) or (probability_worse <= 0.1 and observed < modelled)
        )
),

shared_gaps as (
    select found_id, sum((risk * shared_odds / (1 + risk * (shared_odds - 1)) - risk)::decimal(18, 17)) as shared_gap
    from signal_groups
    inner join chart_cases using (chart_id)
    where case_number between from_case and to_case
    group by found_id
)

select
    found_id,
    case
        when not has_past then 'unclear'
        when direction = 'better' and (base_indicator, unit) in (select (indicator, unit) from set_apart) then 'unclear'
        when compare = 'own_past' or found_id in (select found_id from changed) then 'changed'
        when long_standing.unit is not null then 'long_standing'
        when shared_gap / (observed - expected) >= 0.5 then 'shared'
        else 'unclear'
    end as pattern
from found_alerts
inner join charts using (chart_id, indicator, unit)
inner join chart_pasts using (chart_id)
inner join shared_gaps using (found_id)
left join long_standing using (baseline_id, indicator, unit, direction)
