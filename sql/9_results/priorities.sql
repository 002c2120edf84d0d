-- Whom to look at first: the ranked units, with their open worse alerts on that kind of event. If any of those shows a
-- change, that is the unit's pattern.
with alerted as (
    select
        event_kind as event_name,
        unit,
        count(*) as open_alerts,
        first(pattern order by pattern <> 'changed', pattern <> 'long_standing', pattern = 'shared') as pattern
    from alerts
    inner join event_kinds using (indicator)
    where state = 'active' and direction = 'worse' and review_status <> 'closed'
    group by event_kind, unit
)

select ranked_units.*, coalesce(open_alerts, 0) as open_alerts, pattern
from ranked_units
left join alerted using (event_name, unit)
order by event_name <> 'deaths', event_name, unit_type <> 'hospital', unit_type, rank nulls last, unit
