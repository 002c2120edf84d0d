-- The days on which each unit's alerts first signalled, and on which their reviews were opened or closed.
with own as (
    select alert_id, unit, direction, state, signalled_on from alerts
    where base_indicator = $indicator
)

select unit, signalled_on as day, direction as mark, format('Alert {} signalled', alert_id) as what
from own
where state = 'active' or alert_id in (select alert_id from reviews)

union

select unit, reviewed_at::date as day, 'review' as mark, format('Alert {}: {}', alert_id, status) as what
from own
inner join reviews using (alert_id)
where stands and status is not null
order by unit, day, what
