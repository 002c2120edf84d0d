-- Sums up each chart (one indicator at one unit) in a row, with its current `status`. That is normally the direction of
-- its latest signal, or crossing of a control limit. It stays 'worse' until every active worse alert is closed, even
-- after a better signal. `check_data_first` warns that a possible data problem could explain an alert or comparison.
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

-- Units with too few events to be compared. A diagnosis group's chart follows its `parent_indicator` in this.
not_comparable as (
    select indicators.indicator, unit
    from funnel
    inner join indicators on funnel.indicator = coalesce(parent_indicator, indicators.indicator)
    where not comparable
),

-- The absence of a signal means little unless the chart `can_tell`. It must be able to detect tripled odds within a
-- year, and have had enough cases that the most extreme outcomes would have signalled (`could_signal`).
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
