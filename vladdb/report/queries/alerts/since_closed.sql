-- What each closed alert's chart has had since the day on which its review was closed. A worse alert `has_improved` if
-- its events since are within two standard errors of those expected or below, and more than two below what the alert's
-- own rate would give.
with closed as (
    select
        alert_id,
        indicator,
        unit,
        direction,
        observed / expected as alert_ratio,
        max(reviewed_at)::date as closed_on
    from alerts
    inner join reviews using (alert_id)
    where review_status = 'closed' and stands and status = 'closed'
    group by all
),

since as (
    select
        closed.*,
        count(case_number) as cases,
        sum(observed)::bigint as observed,
        sum(expected::decimal(18, 17))::double as expected
    from closed
    left join vlad on (closed.indicator, closed.unit) = (vlad.indicator, vlad.unit) and discharged > closed_on
    group by all
)

select
    *,
    direction = 'worse'
    and observed < expected + 2 * sqrt(expected)
    and observed < alert_ratio * expected - 2 * sqrt(alert_ratio * expected) as has_improved
from since
