-- Links alerts that are about the same events, so that a hospital is asked for only one response to them. A row is one
-- link. Each alert in a set is linked to the set's lowest alert_id, in both directions, and alerts.sql follows the
-- links. Linked alerts have the same direction (worse or better) and kind of event, and are both open or both not.
with alert_keys as (
    select alert_id, indicator, unit, direction, is_open, kind, coalesce(event_name, indicator) as event_name
    from reviewed_alerts
),

-- There are three kinds of set. The first is the alerts on one chart, which is one indicator at one unit.
linked_sets as (
    select list(alert_id) as alert_ids from alert_keys
    group by indicator, unit, direction, is_open

    union

    -- The second is the alerts that share a case to review: an event if they are worse, or a non-event if better.
    select list(distinct alert_id order by alert_id) as alert_ids
    from alert_keys
    inner join alert_episodes using (alert_id)
    -- An empty `last_run_id` means that the case is still in the alert.
    where last_run_id is null and observed = (direction = 'worse')::integer
    group by episode_id, event_name, direction, is_open
    having count(*) > 1

    union

    -- The third is all of a unit's alerts on one kind of event, if one of them is for an excess over other units.
    select list(alert_id) as alert_ids from alert_keys
    group by unit, event_name, direction, is_open
    having bool_or(kind = 'excess')
),

members as (
    select unnest(alert_ids) as alert_id, list_min(alert_ids) as linked_id from linked_sets
)

select alert_id, linked_id from members
union
select members.linked_id as alert_id, members.alert_id as linked_id from members
