-- One finding per indicator whose lookup of diagnosis groups has no group with enough events for a model.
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
        semi join model_groups using (indicator, diagnosis_group)
    )
