-- One row per pair of alerts that take one response, in both orders. The two have the same direction and kind of event,
-- and are both open or both not. They are on one chart, share a case to review, or one is for their unit's excess.
with alert_keys as (
    select alert_id, indicator, unit, direction, is_open, kind, coalesce(event_name, indicator) as event_name
    from reviewed_alerts
),

linked_sets as (
    select list(alert_id) as alert_ids from alert_keys
    group by indicator, unit, direction, is_open

    union

    select list(distinct alert_id order by alert_id) as alert_ids
    from alert_keys
    inner join alert_episodes using (alert_id)
    where last_run_id is null and observed = (direction = 'worse')::integer
    group by episode_id, event_name, direction, is_open
    having count(*) > 1

    union

    -- An alert for an excess covers all the unit's events of that kind.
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
