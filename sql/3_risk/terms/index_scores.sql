-- Each case's score on each comorbidity index, if it has any of the index's conditions. Of related conditions, such as
-- diabetes with and without complications, only the heaviest counts.
with families as (
    select case_key, variable_order, family, max(weight::decimal(4, 1)) as weight
    from case_conditions
    where kind = 'index'
    group by case_key, variable_order, family
)

select case_key, variable_order, sum(weight)::double as score
from families
group by case_key, variable_order
