-- Each chart as it stands. A unit with an open worse alert is never shown as better, whatever its latest signal was.
-- Nor is one that is set apart. It is marked if its data could explain its place in the funnel, or any of its alerts.
with alerted as (
    select
        indicator,
        unit,
        bool_or(direction = 'worse' and review_status <> 'closed') as is_open_and_worse,
        bool_or(check_data_first) as is_marked
    from alerts
    where state = 'active'
    group by all
),

set_apart as (
    select indicators.indicator, unit
    from funnel
    inner join indicators on funnel.indicator = coalesce(parent_indicator, indicators.indicator)
    where not comparable
)

select
    chart_status.* replace (
        case
            when last_direction = 'worse' or (last_direction = 'better' and is_open_and_worse) then 'worse'
            when (indicator, unit) in (select (indicator, unit) from set_apart) then 'not comparable'
            else status
        end as status
    ),
    is_marked is true or (indicator, unit) in (select (indicator, unit) from unit_doubts) as check_data_first
from chart_status
left join alerted using (indicator, unit)
order by indicator, unit
