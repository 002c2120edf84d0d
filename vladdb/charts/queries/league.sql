-- Each unit's residual as an odds ratio, in order of rank, the outer unit type first.
with names as (
    select indicator, unit, name from units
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
    exp(residual) as odds_ratio,
    exp(residual_lower) as odds_ratio_lower,
    exp(residual_upper) as odds_ratio_upper
from league_table
left join names using (indicator, unit)
left join profile_reading using (indicator, unit_type)
where indicator = $indicator
order by depth, rank, unit
