-- Each chart as it stands. A unit with an open worse alert is never shown as better, whatever its latest signal was.
with worse as (
    select indicator, unit from alerts
    where state = 'active' and direction = 'worse' and review_status <> 'closed'
)

select
    * replace (
        if(last_direction = 'better' and (indicator, unit) in (select (indicator, unit) from worse), 'worse', status)
            as status
    )
from marked_charts
order by indicator, unit
