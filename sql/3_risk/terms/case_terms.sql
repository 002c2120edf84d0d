-- The terms that are worked out case by case: numbers, and what its diagnoses give. A comorbidity that is absent has no
-- row, nor has an unbanded index with no condition.
with listed_variables as (
    select list_id, variable_order, kind, family, weight
    from code_lists
    inner join risk_variables using (indicator)
    where
        case kind
            when 'index' then used_by = 'risk.' || variable
            else used_by in ('risk.principal_diagnosis', 'risk.comorbidities') and name = variable
        end
),

case_lists as (
    select case_key, variable_order, kind, family, weight
    from coded_risk_factors
    inner join listed_variables using (list_id)
),

-- Of related conditions, such as diabetes with and without complications, only the heaviest counts.
families as (
    select case_key, variable_order, family, max(weight::decimal(4, 1)) as weight
    from case_lists
    where kind = 'index'
    group by all
),

scores as (
    select case_key, variable_order, sum(weight)::double as score
    from families
    group by all
),

indexes as (
    select case_key, indicator, variable_order, greatest(score, 0)::integer as banded
    from cases
    inner join risk_variables using (indicator)
    left join scores using (case_key, variable_order)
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
from case_lists
where kind <> 'index'

union all

select case_key, variable_order, null as level, greatest(score, lowest_score) as value
from scores
inner join cases using (case_key)
inner join risk_variables using (indicator, variable_order)
where lower_edges is null
