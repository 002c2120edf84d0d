-- Did it change? An alert is `changed` if a chart against the unit's own past signals the same way within its window.
-- Otherwise it is `long_standing` if the unit's baseline effect lay that way with a probability of 0.9 or more.
-- A unit with no cases in a baseline has no past, and its alerts are `unclear`.
with own_past_signals as (
    select indicator, unit, direction, place - shift as case_number
    from cusums
    inner join pattern_series using (series_id)
    where review_from is not null
),

changed as (
    select group_id
    from found_alerts
    inner join own_past_signals using (indicator, unit, direction)
    where case_number between from_case and to_case
)

select
    group_id,
    case
        when not has_baseline or not has_past then 'unclear'
        when group_id in (select group_id from changed) then 'changed'
        when if(direction = 'worse', effect, -effect) > 1.2815515655446004 * sqrt(effect_variance) then 'long_standing'
        else 'unclear'
    end as pattern
from found_alerts
inner join chart_definitions using (indicator)
left join own_pasts using (indicator, unit)
