-- Each limit's design with its level: 1 is nearest to an odds ratio of 1, and then has the lowest h.
with levels as (
    select
        indicator,
        direction,
        listed,
        (row_number() over (partition by indicator, direction order by abs(ln(odds_ratio)), h, listed))::integer
            as level
    from limit_designs
    where unit is null
)

select * exclude (listed)
from limit_designs
inner join levels using (indicator, direction, listed)

union all by name

select of_groups.* exclude (base_indicator, listed), level
from group_limit_designs as of_groups
inner join levels
    on base_indicator = levels.indicator and of_groups.direction = levels.direction and of_groups.listed = levels.listed
