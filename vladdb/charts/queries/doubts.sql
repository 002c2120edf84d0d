-- The first doubt that could explain one of a chart's alerts, or else its unit's standing.
with doubts as (
    select format('alert {}. {}', alert_id, message) as what, direction = 'worse' as is_worse
    from alerts
    inner join alert_doubts using (alert_id)
    where indicator = $indicator and unit = $unit and alert_doubts.check_data_first
    union all by name
    select format('its standing. {}', message) as what from unit_doubts
    where indicator = $indicator and unit = $unit
)

select what from doubts
order by is_worse desc nulls last, what asc
limit 1
