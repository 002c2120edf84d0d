-- One row per active alert and month of its window whose records have gone from the extract. Such an alert is kept, and
-- not withdrawn. Records are gone if the hospital now has under half as many episodes as the alert had cases, unless
-- they have only moved to another hospital, as when a merger is undone. A unit in no hospital counts its stays with the
-- indicator's diagnosis.
with months as (
    select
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
        and (earlier_alerts.unit_type <> unit_definitions.unit_type) is not true
    group by all
),

-- Episodes now in the extract: at the unit's hospital, at a unit that has none, and at hospitals merged into it.
present_episodes as (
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

    union all

    select alert_id, month, episodes
    from months
    inner join stored_chart_settings as merger
        on key = 'merged_into' and (months.unit = value or starts_with(months.unit, value || '/'))
    inner join hospital_months using (month)
    where hospital = merger.unit
),

short_months as (
    select alert_id, indicator, unit, month, cases
    from months
    left join present_episodes using (alert_id, month)
    group by alert_id, indicator, unit, month, cases
    having 2 * coalesce(sum(episodes), 0) < cases
),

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
