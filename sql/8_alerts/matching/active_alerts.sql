-- This run's alerts with their ids: carried over where a stored alert claims them, and otherwise new.
with continued as (
    select distinct found_id, continued_id from alert_claims
)

select
    coalesce(
        continued_id,
        (select coalesce(max(alert_id), 0) from stored_alerts)
        + row_number() over (partition by continued_id order by signalled_on, found_id)
    )::integer as alert_id,
    * exclude (continued_id)
from found_alerts
left join continued using (found_id)
