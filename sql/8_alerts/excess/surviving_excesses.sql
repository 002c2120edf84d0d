-- One row per unit and kind of event whose excess survives every check, and which has or now gets an alert for it. The
-- alert keeps its id as the comparison period moves on, and once closed it stays closed for twelve months. No new alert
-- is raised while another worse alert on those events is open, or was closed in the last twelve months.
with earlier as (
    select alert_id, event_name, unit, state, first_run_id, first_unit, is_recent is not null as is_closed, is_recent
    from relocated_alerts
    left join settled_alerts using (alert_id)
    where kind = 'excess' and is_recent is not false
    qualify row_number() over (partition by event_name, unit order by state <> 'active', alert_id desc) = 1
),

already_alerted as (
    select event_name, unit
    from signal_alerts
    left join settled_alerts using (alert_id)
    left join closed_alerts using (alert_id)
    where direction = 'worse' and (is_recent or (state = 'active' and (is_recent is null or unseen_cases > 0)))
),

last_alert as (
    select coalesce(max(alert_id), 0) as last_id
    from (
        select alert_id from stored_alerts
        union all
        select alert_id from active_alerts
    ) as numbered
)

select
    coalesce(
        earlier.alert_id, last_id + row_number() over (partition by earlier.alert_id order by event_name, rank, unit)
    )::integer as alert_id,
    earlier.state as old_state,
    coalesce(first_run_id, run_id) as first_run_id,
    coalesce(first_unit, unit) as first_unit,
    ranked_units.*
from ranked_units
left join earlier using (event_name, unit)
cross join last_alert
cross join this_run
where
    comparison = 'high'
    and (
        earlier.state = 'active'
        or (is_closed is not true and (event_name, unit) not in (select (event_name, unit) from already_alerted))
    )
