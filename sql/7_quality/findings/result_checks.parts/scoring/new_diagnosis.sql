-- A diagnosis that the baseline did not have, such as a new disease, brings half the events that a group needs for a
-- model, or ten cases for each event that it needs. A model of other diagnoses scores them.
-- Needs: risk.by_diagnosis.
with known as (
    select indicator, unnest(categories) as category from model_groups
),

new_codes as (
    select * from grouped_codes
    semi join known using (indicator)
    anti join known as listed using (indicator, category)
),

new_categories as (
    select indicator, category, min(diagnosis_group) as diagnosis_group, count(*) as cases, sum(observed) as events
    from cases
    inner join new_codes using (indicator, principal_code)
    group by all
)

select
    indicator,
    cases as affected,
    format(
        '{:,} cases, with {:,} {}, have the principal diagnosis {}, which the baseline did not have. They are scored '
        || 'as the group {}, so their expected risks may be far out.',
        cases, events, event_name, category, diagnosis_group
    ) as message,
    'Move the baseline so that it has them, or leave them out with cohort.exclude_diagnoses.' as advice
from new_categories
inner join risk_definitions using (indicator)
inner join outcome_descriptions using (indicator)
where 2 * events >= min_group_events or cases >= 10 * min_group_events
