-- One row per case and risk variable: a level, or a number. A flag that is off has no row, nor has an unbanded index
-- with no condition.
with group_variables as (
    select group_id, variable_order, kind, family, weight
    from code_groups
    inner join risk_variables using (indicator)
    where
        case kind
            when 'index' then used_by = 'risk.' || variable
            else used_by in ('risk.principal_diagnosis', 'risk.comorbidities') and name = variable
        end
),

case_groups as (
    select case_key, variable_order, kind, family, weight
    from coded_risk_factors
    inner join group_variables using (group_id)
),

-- Of related conditions, such as diabetes with and without complications, only the heaviest counts.
families as (
    select case_key, variable_order, family, max(weight::decimal(4, 1)) as weight
    from case_groups
    where kind = 'index'
    group by all
),

scores as (
    select case_key, variable_order, sum(weight)::double as score
    from families
    group by all
),

-- A value below the first edge falls in the first band. No age or score reaches the last value.
bands as (
    select
        indicator,
        variable_order,
        values_banded.banded::integer as banded,
        coalesce(list_max(list_filter(lower_edges, lambda edge: edge <= banded)), lower_edges[1])::varchar as band
    from risk_variables
    cross join range(200) as values_banded (banded)
    where lower_edges is not null
),

own_values as (
    select
        case_key,
        indicator,
        variable_order,
        case kind when 'band' then age when 'index' then greatest(score, 0)::integer end as banded,
        case when kind = 'category' then coalesce(categories[variable], 'unknown') end as category,
        if(kind in ('number', 'supplied'), numbers[variable], 1) as value
    from candidates
    anti join excluded_candidates using (case_key)
    inner join risk_variables using (indicator)
    left join scores using (case_key, variable_order)
    where kind in ('category', 'number', 'supplied') or lower_edges is not null or (kind = 'flag' and flags[variable])
)

select case_key, variable_order, coalesce(band, category) as level, value
from own_values
left join bands using (indicator, variable_order, banded)

union all

select case_key, variable_order, null as level, 1 as value
from case_groups
where kind <> 'index'

union all

-- Without it, childbirth would share a risk with coma.
select case_key, variable_order, coalesce(chapter, 'unknown') as level, 1 as value
from cases
inner join grouped_codes using (indicator, principal_code)
inner join risk_variables using (indicator)
where kind = 'chapter' and diagnosis_group = 'other'

union all

select case_key, variable_order, null as level, greatest(score, lowest_score) as value
from scores
inner join cases using (case_key)
inner join risk_variables using (indicator, variable_order)
where lower_edges is null
