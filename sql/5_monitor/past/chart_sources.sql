-- Where the expected events of each drawn chart come from, in words.
with shifted as (
    select distinct indicator as base_indicator, unit, ', moved each month as the other units'' results moved' as moved
    from shifts
)

select
    charts.indicator,
    unit,
    has_past,
    case
        when charts.compare <> 'own_past' then expected_from
        when has_past then concat(expected_from, moved)
        else concat(
            format('all units'' results of {} to {}', baseline_from, baseline_to),
            moved,
            ', as it has no usable past'
        )
    end as expected_from
from charts
inner join chart_pasts using (chart_id)
inner join defined_indicators on base_indicator = defined_indicators.indicator
left join shifted using (base_indicator, unit)
where is_drawn
