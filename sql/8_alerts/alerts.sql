-- The published list of alerts, with one row per alert ever raised, and its review. Alerts about the same events need
-- only one response, so this step groups those that alert_links connects, directly or through other alerts. Each group
-- shares a `lead_alert_id`, which is its most important alert (the one with the lowest `precedence`).
with recursive reached as (
    select alert_id, alert_id as reached_id from reviewed_alerts

    union

    select reached.alert_id, linked_id as reached_id
    from reached
    inner join alert_links on reached_id = alert_links.alert_id
),

leads as (
    select reached.alert_id, arg_min(reached_id, precedence) as lead_alert_id
    from reached
    inner join alert_precedence on reached_id = alert_precedence.alert_id
    group by reached.alert_id
)

select * from reviewed_alerts
inner join leads using (alert_id)
order by alert_id
