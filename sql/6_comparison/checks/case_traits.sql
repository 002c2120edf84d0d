-- The age and sex of each case, for the sensitivity check that refits a basic risk model on diagnosis, age and sex
-- alone. One row per indicator and stay with its diagnosis, before any exclusion (`case_key`). `decade` runs from 0 to
-- 9, which is 90 and over. A trait that is missing, or that the indicator's own risk model does not use, is -1 or ''.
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
