-- One row per alert ever raised, with its review, as published. Alerts that are linked, directly or through others,
-- take one response. They share a `lead_alert_id`, which is the first of them in alert_precedence.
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
