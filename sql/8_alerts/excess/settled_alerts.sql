-- One row per alert whose latest status is closed. The closing `is_recent`, and holds back a new alert for an excess,
-- until twelve months have passed on the calendar or in the data. By then the comparison period has only new months.
with closed as (
    select alert_id, arg_max(reviewed_at, review_id) as closed_at, arg_max(seen_run_id, review_id) as run_id
    from reviews
    where stands and status is not null
    group by alert_id
    having arg_max(status, review_id) = 'closed'
)

select
    alert_id,
    (closed_at + interval 1 year <= this_run.started_at) is not true
    and (stored_runs.last_discharged + interval 1 year <= extract_span.last_discharged) is not true as is_recent
from closed
left join stored_runs using (run_id)
cross join this_run
cross join extract_span
