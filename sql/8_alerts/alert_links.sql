-- Pairs of alerts that take one response, in both orders. They are in one direction, on one kind of event, and both
-- open or both not. They are on one chart, or they share a case to review.
with alike as (
    select alert_id, indicator, unit, direction, is_open, kind, coalesce(event_name, indicator) as event_name
    from reviewed_alerts
),

sets as (
    select list(alert_id) as alert_ids from alike
    group by indicator, unit, direction, is_open

    union

    select list(distinct alert_id order by alert_id) as alert_ids
    from alike
    inner join alert_episodes using (alert_id)
    where last_run_id is null and observed = (direction = 'worse')::integer
    group by episode_id, event_name, direction, is_open
    having count(*) > 1

    union

    -- An excess is about all of a unit's events of that kind.
    select list(alert_id) as alert_ids from alike
    group by unit, event_name, direction, is_open
    having bool_or(kind = 'excess')
),

members as (
    select unnest(alert_ids) as alert_id, list_min(alert_ids) as linked_id from sets
)

select alert_id, linked_id from members
union
select members.linked_id as alert_id, members.alert_id as linked_id from members
