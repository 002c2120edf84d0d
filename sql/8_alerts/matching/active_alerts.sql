-- Gives each alert found in this run its permanent `alert_id`, one alert to a row. Every run finds its alerts afresh,
-- under a temporary `found_id`. One that continues a stored alert keeps that alert's id (`continued_id`), and so its
-- reviews. The others are numbered after the highest stored id, in order of their first signal.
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
