-- Every alert in the order in which to read them: open before closed and worse before better, then new ones first,
-- then by level, then by the gap between observed and expected.
with not_comparable as (
    select alert_id from alert_doubts
    where doubt = 'not_comparable'
),

drifting as (
    select alert_id, list(month order by month) as drifting_months
    from alerts
    inner join drift using (indicator)
    where
        drifting
        and month between date_trunc('month', from_date) and to_date
        and (ratio > 1) = (direction = 'worse')
    group by alert_id
)

select
    alerts.* replace (coalesce(name, unit) as name),
    state = 'active' and not awaiting_data as is_current,
    is_current and kind = 'signal' as is_charted,
    is_open and coalesce(due_on < $today, false) as is_overdue,
    alert_id in (select alert_id from not_comparable) as is_not_comparable,
    if(check_data_first, 'flagged', direction) as tile,
    false_alarm_probability,
    drifting_months
from alerts
left join unit_limits using (indicator, unit, direction, level)
left join drifting using (alert_id)
order by
    is_open desc,
    direction = 'worse' desc,
    state = 'active' desc,
    is_new desc,
    level desc,
    abs(observed - expected) desc,
    alert_id asc
