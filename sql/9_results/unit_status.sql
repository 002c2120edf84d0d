-- One row per chart, with its current status. A chart stays worse while a worse alert is open, even after a better
-- signal, a restart or a renewed baseline. A chart with no signal has too few cases to tell if it could not detect
-- tripled odds within a year, or could not have signalled yet whatever the outcomes.
with alerted as (
    select
        indicator,
        unit,
        bool_or(direction = 'worse' and review_status <> 'closed') as is_open_and_worse,
        bool_or(check_data_first) as is_flagged
    from alerts
    where state = 'active' and kind = 'signal'
    group by all
),

not_comparable as (
    select indicators.indicator, unit
    from funnel
    inner join indicators on funnel.indicator = coalesce(parent_indicator, indicators.indicator)
    where not comparable
),

detection as (
    select
        indicator,
        unit,
        min(detectable_odds_ratio) as smallest_rise,
        if(
            bool_or(direction = 'worse'),
            bool_or(direction = 'worse' and could_signal) and smallest_rise <= 3,
            bool_or(could_signal)
        ) as can_tell
    from unit_limits
    group by indicator, unit
)

select
    indicator,
    unit,
    name,
    case
        when last_direction = 'worse' or is_open_and_worse then 'worse'
        when (indicator, unit) in (select (indicator, unit) from not_comparable) then 'not comparable'
        else coalesce(last_direction, if(can_tell, 'no signal', 'too few cases to tell'))
    end as status,
    chart_status.* exclude (indicator, unit, name),
    is_flagged is true or (indicator, unit) in (select (indicator, unit) from unit_doubts) as check_data_first,
    smallest_rise as detectable_odds_ratio
from chart_status
inner join detection using (indicator, unit)
left join alerted using (indicator, unit)
order by indicator, unit
