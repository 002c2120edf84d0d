-- One row per alert found in this run, with its `alert_id`: that of the stored alert which it continues, or a new one.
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
