-- No group of a lookup has enough events for a model.
-- Needs: risk.by_diagnosis.
select
    indicator,
    'No group of the lookup has enough events for a model, so cases are grouped by chapter.' as message,
    'Check the lookup''s codes, and min_events.' as advice
from risk_definitions
where
    has_lookup
    and indicator not in (
        select indicator from group_lookups
        semi join model_groups using (indicator, diagnosis_group)
    )
