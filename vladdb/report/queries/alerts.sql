-- Every alert in the order in which to read them: new ones first, then by level, then the latest.
with drifting as (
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
    state = 'active' and not awaiting_data as is_charted,
    state = 'active' and (is_new or review_status <> 'closed') as is_new_or_open,
    state = 'active' and review_status <> 'closed' and coalesce(due_on < $today, false) as is_overdue,
    cases_per_year,
    false_alarm_probability,
    months_to_false_alarm,
    drifting_months
from alerts
left join unit_limits using (indicator, unit, direction, level)
left join drifting using (alert_id)
order by state = 'active' desc, is_new desc, level desc, to_date desc, alert_id asc
