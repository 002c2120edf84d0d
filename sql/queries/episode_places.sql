-- One row per indicator, saying whether the episode $episode_id is a case of it or is excluded by a `rule`. If neither,
-- the episode was rejected, or failed one of the rules in `outside`, whose exclusions the results do not list.
with first_rules as (
    select indicator, string_agg(rule, ', or ' order by step) as outside
    from cohort_flow
    where starts_with(rule, 'principal diagnosis not in ') or starts_with(rule, 'no procedure in ')
    group by indicator
),

as_case as (
    select indicator, unit, discharged, model_id, observed, title as group_title
    from case_risks
    left join diagnosis_groups using (indicator, diagnosis_group)
    where episode_id = $episode_id
),

as_excluded as (
    select indicator, rule from exclusions
    where episode_id = $episode_id
)

select *
from indicators
left join as_case using (indicator)
left join as_excluded using (indicator)
left join first_rules using (indicator)
where parent_indicator is null
order by model_id is null, rule is null, indicator
