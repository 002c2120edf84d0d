-- One finding per indicator whose lookup (the analyst's own table of codes and their diagnosis groups) has no group
-- with enough events for a risk model, so that it has no effect.
-- Empty unless an indicator uses: risk.by_diagnosis.
select
    indicator,
    'The chosen diagnosis groups are all too small to estimate risks from, so broader groups are used.' as message,
    'Cases are grouped by ICD-10 chapter. Check the lookup''s codes, and min_events.' as advice
from risk_definitions
where
    has_lookup
    and indicator not in (
        select indicator from group_lookups
        semi join model_groups using (indicator, diagnosis_group) -- The groups that have a model.
    )
