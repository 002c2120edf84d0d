-- Each chart's indicator that has an alert, with the diagnosis groups whose cases it takes: all, for a whole indicator.
select chart_definitions.* rename (diagnosis_group as own_group), model_groups.diagnosis_group as code_group
from chart_definitions
semi join found_alerts using (indicator)
left join model_groups on base_indicator = model_groups.indicator
where (chart_definitions.diagnosis_group <> model_groups.diagnosis_group) is not true
