-- A unit that has always had too many events may never signal on a chart against its own baseline, so its excess over
-- the other units raises an alert of its own. There is one row per unit and kind of event that has or now gets such an
-- alert, which it does if the excess survives every check (`comparison` is 'high').
-- The alert keeps its id as the months that are compared move on. Once closed, it stays closed while that `is_recent`,
-- which is for twelve months. No new one is raised while a chart's worse alert on those events is open or as recent.
with earlier as (
    select alert_id, event_name, unit, state, first_run_id, first_unit, is_recent is not null as is_closed, is_recent
    from relocated_alerts
    left join settled_alerts using (alert_id)
    where kind = 'excess' and is_recent is not false
    qualify row_number() over (partition by event_name, unit order by state <> 'active', alert_id desc) = 1
),

-- `is_recent` is empty for an alert that is not closed. A closed one reopens if it has gained `unseen_cases`.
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
