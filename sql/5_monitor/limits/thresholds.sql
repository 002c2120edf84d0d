-- Each limit's design with its level: 1 is nearest to an odds ratio of 1, and then has the lowest h.
with levels as (
    select
        base_indicator,
        direction,
        listed,
        (row_number() over (partition by base_indicator, direction order by abs(ln(odds_ratio)), h, listed))::integer
            as level
    from limit_designs
    where chart_id is null
)

select
    limit_designs.* exclude (listed),
    coalesce(level, 1) as level,
    coalesce(indicator, base_indicator) as indicator,
    unit,
    is_drawn
from limit_designs
left join levels using (base_indicator, direction, listed)
left join charts using (base_indicator, chart_id)
