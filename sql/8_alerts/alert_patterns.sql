-- Did it change? An alert is `changed` if a chart against the unit's own past signals the same way within its window.
-- Otherwise it is `long_standing` if the unit's baseline effect lay that way with a probability of 0.9 or more, and its
-- own counts under the risk model did too. A unit with no cases in a baseline has no past, and its alerts are `unclear`.
-- So are the better alerts of a unit that is set apart.
with own_past_signals as (
    select indicator, unit, direction, case_number from crossings
    where purpose = 'pattern'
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
    select indicator, unit, if(probability_worse > 0.5, 'worse', 'better') as direction
    from baseline_comparisons
    where
        is_own and comparable
        and (
            (probability_worse >= 0.9 and observed > modelled) or (probability_worse <= 0.1 and observed < modelled)
        )
)

select
    found_id,
    case
        when not has_past then 'unclear'
        when direction = 'better' and (base_indicator, unit) in (select (indicator, unit) from set_apart) then 'unclear'
        when found_id in (select found_id from changed) then 'changed'
        when long_standing.unit is not null then 'long_standing'
        else 'unclear'
    end as pattern
from found_alerts
inner join charts using (chart_id, indicator, unit)
inner join chart_pasts using (chart_id)
left join long_standing using (indicator, unit, direction)
