-- Decides what becomes of each alert from a chart's signals, with one row per such alert ever raised. An alert that
-- this run finds is active. An active alert that it no longer finds is merged if another (`continued_id`) has taken its
-- cases, stays active if its records are missing from the extract (`awaiting_data`), and is otherwise withdrawn.
with not_found as (
    select
        alert_id,
        indicator,
        unit,
        direction,
        state,
        merged_into,
        continued_id,
        state = 'active' and continued_id is null and alert_id in (select alert_id from alerts_awaiting_data)
            as awaiting_data
    from earlier_alerts
    anti join active_alerts using (alert_id)
    left join alert_claims using (alert_id)
)

select alert_id, indicator, unit, direction, 'active' as state, null::integer as merged_into, false as awaiting_data
from active_alerts

union all

select
    alert_id,
    indicator,
    unit,
    direction,
    case
        when state <> 'active' or awaiting_data then state
        when continued_id is not null then 'merged'
        else 'withdrawn'
    end as state,
    if(not_found.state = 'active', continued_id, merged_into) as merged_into,
    awaiting_data
from not_found
