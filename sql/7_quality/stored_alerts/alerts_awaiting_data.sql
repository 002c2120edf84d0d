-- Each active alert and month of its window whose records have gone from the extract: the hospital now has under half
-- as many episodes of any kind as the alert had cases. For a unit that belongs to no hospital, its candidates count.
with months as (
    select
        alert_id,
        earlier_alerts.indicator,
        base_indicator,
        unit,
        unit_definitions.unit_type,
        -- State format 1 kept no days, so there only the window's last month is known to have had a case.
        date_trunc('month', coalesce(discharged, to_date))::date as month,
        greatest(count(discharged), 1) as cases
    from earlier_alerts
    inner join unit_definitions on base_indicator = unit_definitions.indicator
    inner join stored_alert_episodes using (alert_id)
    where
        state = 'active'
        and last_run_id is null
        and (earlier_alerts.unit_type <> unit_definitions.unit_type) is not true
    group by all
),

arrived as (
    select alert_id, month, episodes
    from months
    inner join hospital_months using (month)
    where unit = hospital or starts_with(unit, hospital || '/')

    union all

    select alert_id, month, count(*) as episodes
    from months
    inner join candidates on base_indicator = candidates.indicator and months.unit = candidates.unit
    where unit_type not in ('hospital', 'ward') and date_trunc('month', discharged) = month
    group by all
)

select alert_id, indicator, unit, month
from months
left join arrived using (alert_id, month)
group by alert_id, indicator, unit, month, cases
having 2 * coalesce(sum(episodes), 0) < cases
