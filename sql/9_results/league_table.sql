-- The league table, with the mark of each unit whose data could explain its place, or whose hospital's could. It covers
-- the baseline too, so too few deaths at any time mark a unit that stands below the average.
-- Needs: profile.
with doubted as (
    select indicator, unit, false as only_if_low from unit_doubts
    union all
    select indicator, unit, true as only_if_low from input_checks
    where file = 'few_deaths'
),

marked as (
    select indicator, league_ranks.unit
    from league_ranks
    inner join units using (indicator, unit)
    inner join doubted using (indicator)
    where doubted.unit in (league_ranks.unit, parent_unit) and (residual < 0 or not only_if_low)
)

select * exclude (depth), (indicator, unit) in (select (indicator, unit) from marked) as check_data_first
from league_ranks
order by indicator, depth, rank, unit
