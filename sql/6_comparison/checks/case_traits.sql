-- One row per indicator and stay with its diagnosis, before any exclusion, with what the sensitivity checks use: its
-- decade of age and its sex. They are given only if the indicator's own risk model uses them, and are otherwise -1
-- and ''.
-- Kept as: a view.
with used as (
    select indicator, bool_or(variable = 'age') as uses_age, bool_or(variable = 'sex') as uses_sex
    from risk_variables
    group by indicator
)

select
    case_key,
    coalesce(case when uses_age then least(age // 10, 9) end, -1) as decade,
    coalesce(case when uses_sex then categories['sex'] end, '') as sex
from candidates
-- A value set is one combination of flags, categories and units, which many stays share.
inner join value_sets using (value_set)
left join used using (indicator)
