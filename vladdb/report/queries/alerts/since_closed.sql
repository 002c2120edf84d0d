-- What each closed alert's chart has had since the day on which its review was closed.
with closed as (
    select alert_id, indicator, unit, max(reviewed_at)::date as closed_on
    from alerts
    inner join reviews using (alert_id)
    where review_status = 'closed' and stands and status = 'closed'
    group by all
)

select
    alert_id,
    closed_on,
    count(case_number) as cases,
    sum(observed)::bigint as observed,
    sum(expected::decimal(18, 17))::double as expected
from closed
left join vlad on (closed.indicator, closed.unit) = (vlad.indicator, vlad.unit) and discharged > closed_on
group by all
