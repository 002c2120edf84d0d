-- One row per indicator and rule, in order, with the episodes that leave there. A rule on empty values is shown only
-- if it excludes some.
with starts as (
    select indicator, usable_episodes - count(episode_key) filter (where not is_rejected_for_all) as episodes
    from cohort_definitions
    cross join extract_span
    left join rejections using (indicator)
    group by indicator, usable_episodes
),

spoilt as (
    select indicator as spoilt_for, principal_diagnosis, count(*) as episodes
    from rejections
    inner join episodes using (episode_key)
    group by all
),

with_diagnosis as (
    select
        indicator,
        'principal diagnosis not in ' || array_to_string(cohort.principal_diagnosis, ', ') as rule,
        coalesce(sum(taken.episodes - coalesce(spoilt.episodes, 0)), 0)::bigint as remaining
    from cohort_definitions
    left join principal_diagnosis_rule as taken using (indicator)
    left join spoilt
        on indicator = spoilt_for and taken.principal_diagnosis is not distinct from spoilt.principal_diagnosis
    group by all
),

with_procedure as (
    select
        indicator, 'no procedure in ' || array_to_string(cohort.procedures, ', ') as rule, count(case_key) as remaining
    from cohort_definitions
    left join candidates using (indicator)
    where cohort.procedures is not null
    group by all
),

tallies as (
    select indicator, rule_order, count(*) as excluded
    from excluded_candidates
    group by all
),

steps as (
    select indicator, 1 as part, 'all episodes' as rule, 0 as excluded
    from starts

    union all by name

    select indicator, 2 as part, rule, episodes - remaining as excluded
    from with_diagnosis
    inner join starts using (indicator)

    union all by name

    select indicator, 3 as part, with_procedure.rule, with_diagnosis.remaining - with_procedure.remaining as excluded
    from with_procedure
    inner join with_diagnosis using (indicator)

    union all by name

    select indicator, 4 as part, rule_order, rule, coalesce(excluded, 0) as excluded
    from cohort_rules
    left join tallies using (indicator, rule_order)
    where tallies.excluded > 0 or not is_empty_value
)

select
    indicator,
    (row_number() over in_order - 1)::integer as step,
    rule,
    excluded,
    (episodes - sum(excluded) over in_order)::bigint as remaining
from steps
inner join starts using (indicator)
where rule is not null
window in_order as (partition by indicator order by part, rule_order)
order by indicator, step
