-- For each alert, the principal code whose share of the cases differs most from the unit's past (the commonest, if
-- it has no past), with its cases on each side.
with own as (
    select
        alert_id,
        principal_code,
        coalesce(sum(context_days.cases) filter (where discharged >= from_date), 0) as in_window,
        coalesce(sum(context_days.cases) filter (where discharged < from_date), 0) as in_past
    from active_alerts
    inner join context_days using (indicator, unit)
    where discharged <= to_date and principal_code is not null and context_days.cases > 0
    group by all
),

shifts as (
    select *, in_window / nullif(sum(in_window) over alert, 0) - in_past / greatest(sum(in_past) over alert, 1) as rise
    from own
    window alert as (partition by alert_id)
),

chosen as (
    select alert_id, indicator, from_date, to_date, principal_code, in_window, in_past
    from shifts
    inner join active_alerts using (alert_id)
    qualify
        row_number() over (partition by alert_id order by round(abs(rise), 9) desc, rise desc, principal_code asc) = 1
),

code_days as (
    select indicator, principal_code, discharged, sum(cases) as cases
    from context_days
    group by all
)

select
    alert_id,
    principal_code,
    unnest(['window', 'past', 'all']) as side,
    unnest([in_window, in_past, sum(cases)])::double as total
from chosen
inner join code_days using (indicator, principal_code)
where discharged between from_date and to_date
group by alert_id, principal_code, in_window, in_past
