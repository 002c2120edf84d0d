-- The charts that are published, with the labels that sql/publication gives to smaller tables.
select
    chart_id,
    charts.indicator,
    charts.unit,
    hospital,
    base_indicator,
    diagnosis_group as chart_group
from charts
left join hospitals_of_units as homes on base_indicator = homes.indicator and charts.unit = homes.unit
where is_drawn
