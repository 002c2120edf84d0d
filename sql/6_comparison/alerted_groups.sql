-- Lets later steps find the cases behind an alert, by listing the diagnosis groups that its chart covers. One row per
-- indicator with an alert and diagnosis group (`code_group`). An indicator with no groups has one row, with a null
-- group.
select chart_definitions.* rename (diagnosis_group as own_group), model_groups.diagnosis_group as code_group
from chart_definitions
semi join found_alerts using (indicator)
left join model_groups on base_indicator = model_groups.indicator
-- A group with charts of its own is an indicator too, which covers only that group (`own_group`) of its
-- `base_indicator`. A whole indicator has no group of its own, so it keeps every group.
where (chart_definitions.diagnosis_group <> model_groups.diagnosis_group) is not true
