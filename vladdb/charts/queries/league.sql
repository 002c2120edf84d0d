-- Each unit's residual as an odds ratio, in order of rank, the outer unit type first. A model that did not converge
-- has no league table.
with names as (
    select indicator, unit, name from units
),

variances as (
    select indicator, unit_type, depth, icc, icc_lower, icc_upper
    from profile_variances
    inner join profile_models using (indicator, model)
    where model = 3 and converged
)

select
    indicator,
    unit_type,
    unit,
    coalesce(name, unit) as name,
    replace(
        if(depth = 1, 'the average ' || unit_type, 'its own ' || first(unit_type) over (order by depth)), '_', ' '
    ) as against,
    cases,
    events,
    rank,
    band,
    check_data_first,
    icc,
    icc_lower,
    icc_upper,
    exp(residual) as odds_ratio,
    exp(residual_lower) as odds_ratio_lower,
    exp(residual_upper) as odds_ratio_upper
from league_table
left join names using (indicator, unit)
left join variances using (indicator, unit_type)
where indicator = $indicator and variances.indicator is not null
order by depth, rank, unit
