-- What `vladdb changes` lists: the changes that are not acknowledged, and the responses that have fallen due since.
-- What all units share comes first, then changes of verdict, then worse alerts, then findings about the data, and
-- then better alerts.
with fallen_due as (
    select
        'fell_due' as kind,
        alert_id,
        indicator,
        unit,
        name,
        direction,
        level,
        format('Its response was due on {}.', due_on) as message
    from alerts
    where is_open and due_on < $today
),

waiting as (
    select * exclude (acknowledged) from changes
    where not acknowledged
    union all by name
    select * from fallen_due
    anti join changes using (kind, alert_id, message)
)

select waiting.*, state = 'active' and check_data_first as check_data_first
from waiting
left join alerts using (alert_id)
order by
    waiting.kind <> 'shared' asc,
    waiting.kind <> 'verdict' asc,
    case waiting.direction when 'worse' then 1 when 'better' then 3 else 2 end asc,
    state <> 'active' asc,
    alerts.level desc,
    alerts.observed - alerts.expected desc,
    alert_id asc,
    change_id asc nulls last
