-- Diagnoses that the baseline did not have, such as a new disease, and that now bring many cases or events. They are
-- scored by a model of other diagnoses. And a lookup that gives no group.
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
    'new_diagnosis' as kind,
    indicator,
    null::varchar as unit,
    cases as affected,
    format(
        '{:,} cases, with {:,} {}, have the principal diagnosis {}, which the baseline did not have. They are scored '
        || 'as the group {}, so their expected risks may be far out.',
        cases, events, event_name, category, diagnosis_group
    ) as message
from new_categories
inner join risk_definitions using (indicator)
inner join outcome_descriptions using (indicator)
where 2 * events >= min_group_events or cases >= 10 * min_group_events

union all

select
    'unused_lookup' as kind,
    indicator,
    null as unit,
    null as affected,
    'No group of the lookup has enough events for a model, so cases are grouped by chapter.' as message
from risk_definitions
where
    has_lookup
    and indicator not in (
        select indicator from group_lookups
        semi join model_groups using (indicator, diagnosis_group)
    )
