-- Cases and events for each pattern of terms in each innermost unit: all that the fits see of the cases.
with level_patterns as (
    select case_key, bit_xor(hash(hash(from_model, variable, level))) as levels_hash
    from profile_case_levels
    inner join profile_categories using (indicator, from_model, variable)
    where usable
    group by case_key
)

select
    indicator,
    outer_unit,
    inner_unit,
    hash(levels_hash, case when risk_groups = 0 then pattern_id end) as profile_pattern,
    count(*) as cases,
    sum(observed)::bigint as events,
    min(case_key) as example
from profile_risk_scores
inner join profiles using (indicator)
left join level_patterns using (case_key)
group by all
