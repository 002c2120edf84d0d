-- Finds the alerts from earlier runs whose records are missing from this extract. Such an alert is kept until its
-- records return, rather than withdrawn. There is one row per active alert and month whose records have gone.
with months as (
    select
        -- Count each alert's cases by month. `base_indicator` is its indicator without any diagnosis group.
        alert_id,
        earlier_alerts.indicator,
        base_indicator,
        unit,
        unit_definitions.unit_type,
        date_trunc('month', discharged)::date as month,
        count(discharged) as cases
    from earlier_alerts
    inner join unit_definitions on base_indicator = unit_definitions.indicator
    inner join stored_alert_episodes using (alert_id)
    where
        state = 'active'
        -- Keep the cases that the alert still held when it was last found.
        and last_run_id is null
        -- Skip the alert if the indicator has since changed its type of unit, as from hospitals to wards.
        and (earlier_alerts.unit_type <> unit_definitions.unit_type) is not true
    group by all
),

-- The episodes that the extract now has in those months, from three sources.
present_episodes as (
    -- Those of the unit's hospital. A ward is named hospital/ward.
    select alert_id, month, episodes
    from months
    inner join hospital_months using (month)
    where unit = hospital or starts_with(unit, hospital || '/')

    union all

    -- For another type of unit, such as a surgeon, its stays with the indicator's diagnosis.
    select alert_id, month, count(*) as episodes
    from months
    inner join candidates on base_indicator = candidates.indicator and months.unit = candidates.unit
    where unit_type not in ('hospital', 'ward') and date_trunc('month', discharged) = month
    group by all

    union all

    select alert_id, month, episodes
    from months
    -- Those of hospitals that an earlier run recorded as merged into the unit's hospital.
    inner join stored_chart_settings as merger
        on key = 'merged_into' and (months.unit = value or starts_with(months.unit, value || '/'))
    inner join hospital_months using (month)
    where hospital = merger.unit
),

-- A month's records seem to have gone if it now has under half as many episodes as the alert had cases.
short_months as (
    select alert_id, indicator, unit, month, cases
    from months
    left join present_episodes using (alert_id, month)
    group by alert_id, indicator, unit, month, cases
    having 2 * coalesce(sum(episodes), 0) < cases
),

-- They have not gone if half of the alert's own episodes are still in the extract, as when a merger is undone.
moved_episodes as (
    select alert_id, month, count(*) as moved_cases
    from short_months
    inner join stored_alert_episodes using (alert_id)
    semi join episodes using (episode_id, discharged)
    where last_run_id is null and date_trunc('month', discharged) = month
    group by all
)

select alert_id, indicator, unit, month
from short_months
left join moved_episodes using (alert_id, month)
where 2 * coalesce(moved_cases, 0) < cases
