-- The first possible data problem that explains one of a chart's alerts, or else its unit's place in the funnel.
with doubts as (
    select format('alert {}. {}', alert_id, check_data_reason) as what, direction = 'worse' as is_worse
    from alerts
    where indicator = $indicator and unit = $unit and state = 'active' and check_data_first
    union all by name
    select format('how it compares with others. {}', message) as what from unit_doubts
    where indicator = $indicator and unit = $unit
)

select what from doubts
order by is_worse desc nulls last, what asc
limit 1
