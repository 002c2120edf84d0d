-- Finds the principal diagnosis code whose share of an alert's cases differs most from its share of the unit's earlier
-- cases, since a change in coding can cause an alert. With no earlier cases, it takes the commonest code. Each alert
-- has three rows, which count the cases with that code (`total`) on each `side`: in the alert's own run of cases
-- ('window'), at the unit before that ('earlier'), and at other units on the same dates ('others').
with own as (
    select
        alert_id,
        principal_code,
        -- `first_case` and `last_case` are the (discharged, episode_id) pairs at the two ends of the window.
        coalesce(sum(days.cases) filter (where (discharged, episode_id) between first_case and last_case), 0)
            as in_window,
        coalesce(sum(days.cases) filter (where (discharged, episode_id) < first_case), 0) as earlier,
        coalesce(sum(days.cases) filter (where discharged >= ends.from_date), 0) as on_its_dates
    from active_alerts
    inner join window_ends as ends using (found_id, indicator, unit)
    inner join context_days as days using (indicator, unit)
    where discharged <= ends.to_date and principal_code is not null and days.cases > 0
    group by all
),

rises as (
    select *, in_window / nullif(sum(in_window) over alert, 0) - earlier / greatest(sum(earlier) over alert, 1) as rise
    from own
    window alert as (partition by alert_id)
),

chosen as (
    select alert_id, indicator, from_date, to_date, principal_code, in_window, earlier, on_its_dates
    from rises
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
    unnest(['window', 'earlier', 'others']) as side,
    -- The other units' cases are all units' cases on those dates, less this unit's.
    unnest([in_window, earlier, sum(cases) - on_its_dates])::double as total
from chosen
inner join code_days using (indicator, principal_code)
where discharged between from_date and to_date
group by alert_id, principal_code, in_window, earlier, on_its_dates
