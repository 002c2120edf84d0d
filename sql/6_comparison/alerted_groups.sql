-- One row per charted indicator with an alert, and diagnosis group (`code_group`) whose cases its charts include. It
-- lets later steps find the cases behind an alert. A diagnosis group's chart has one row, and a whole indicator has one
-- for each of its groups, or a single row with no group if it has none.
select chart_definitions.* rename (diagnosis_group as own_group), model_groups.diagnosis_group as code_group
from chart_definitions
semi join found_alerts using (indicator)
left join model_groups on base_indicator = model_groups.indicator
where (chart_definitions.diagnosis_group <> model_groups.diagnosis_group) is not true
