-- The terms that are worked out case by case: numbers, and what its diagnoses give. A comorbidity that is absent has no
-- row, nor has an unbanded index with no condition.
with indexes as (
    select case_key, indicator, variable_order, greatest(score, 0)::integer as banded
    from cases
    inner join risk_variables using (indicator)
    left join index_scores using (case_key, variable_order)
    where kind = 'index' and lower_edges is not null
)

select case_key, variable_order, band as level, 1 as value
from indexes
inner join bands using (indicator, variable_order, banded)

union all

select case_key, variable_order, null as level, numbers[variable] as value
from cases
inner join risk_variables using (indicator)
where kind in ('number', 'supplied')

union all

select case_key, variable_order, null as level, 1 as value
from case_conditions
where kind <> 'index'

union all

select case_key, variable_order, null as level, greatest(score, lowest_score) as value
from index_scores
inner join cases using (case_key)
inner join risk_variables using (indicator, variable_order)
where lower_edges is null
