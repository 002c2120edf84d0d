-- One row per published chart, with the labels that vlad and vlad_limits carry: its hospital, and its diagnosis group
-- if it has one. Those tables are large, so they join these labels by chart_id instead of through sql/publication.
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
