-- Each chart as it stands, marked if the unit's data could explain its place in the funnel, or any of its alerts. A
-- unit that is set apart is never shown as better.
with doubted as (
    select indicator, unit from weighed_doubts
    where check_data_first
),

set_apart as (
    select chart_definitions.indicator, unit
    from compared_units
    inner join chart_definitions on compared_units.indicator = base_indicator
    where is_own and not comparable
)

select
    * replace (
        if(
            status <> 'worse' and (indicator, unit) in (select (indicator, unit) from set_apart),
            'not comparable',
            status
        ) as status
    ),
    (indicator, unit) in (select (indicator, unit) from doubted) as check_data_first
from chart_status
