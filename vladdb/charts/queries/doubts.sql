-- The first doubt that could explain one of a chart's alerts, or else its unit's standing.
with doubts as (
    select
        format('alert {}. {}', alerts.alert_id, coalesce(
            message,
            if(finding = 'data', 'A review found a fault in its data.', 'Its data is in doubt for this indicator.')
        )) as what,
        message,
        direction = 'worse' as is_worse
    from alerts
    left join alert_doubts as own on alerts.alert_id = own.alert_id and own.check_data_first
    where indicator = $indicator and unit = $unit and state = 'active' and alerts.check_data_first
    union all by name
    select format('its standing. {}', message) as what, message from unit_doubts
    where indicator = $indicator and unit = $unit
)

select what from doubts
order by message is null asc, is_worse desc nulls last, what asc
limit 1
