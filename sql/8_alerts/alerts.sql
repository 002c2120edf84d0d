-- Every alert there has been, with its latest review.
with reviewed as (
    select
        alert_id,
        max(review_id) as review_id,
        arg_max(status, review_id) as status,
        arg_max(finding, review_id) filter (where finding is not null) as finding
    from reviews
    group by alert_id
)

select
    all_alerts.* exclude (signal_keys, reopened_after),
    if(review_id <= reopened_after, 'reopened', coalesce(status, 'unreviewed')) as review_status,
    finding
from all_alerts
left join reviewed using (alert_id)
order by alert_id
