-- One row per case and risk variable: a level, or a number. A flag that is off has no row.
with band_of_age as (
    -- An age below the first edge falls in the first band.
    select
        indicator,
        ages.age::integer as age,
        coalesce(max(lower_edge) filter (where lower_edge <= age), min(lower_edge))::varchar as band
    from age_bands
    cross join range(126) as ages (age)
    group by all
),

group_variables as (
    select group_id, variable_order, kind, family, weight
    from code_groups
    inner join risk_variables using (indicator)
    where starts_with(used_by, 'risk.') and if(used_by = 'risk.charlson', kind = 'charlson', name = variable)
),

case_groups as (
    select case_key, variable_order, kind, family, weight
    from coded_risk_factors
    inner join group_variables using (group_id)
),

-- Of related conditions, such as diabetes with and without complications, only the heaviest counts.
charlson_families as (
    select case_key, variable_order, family, max(weight) as weight
    from case_groups
    where kind = 'charlson'
    group by all
)

select
    case_key,
    variable_order,
    case kind when 'band' then band when 'category' then coalesce(categories[variable], 'unknown') end as level,
    if(kind in ('number', 'supplied'), numbers[variable], 1) as value
from candidates
anti join excluded_candidates using (case_key)
left join band_of_age using (indicator, age)
inner join risk_variables using (indicator)
where kind in ('band', 'category', 'number', 'supplied')

union all

select case_key, variable_order, null as level, 1 as value
from case_groups
where kind <> 'charlson'

union all

select case_key, variable_order, null as level, sum(weight) as value
from charlson_families
group by all
