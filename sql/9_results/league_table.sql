-- One row per unit in a multilevel profile's league table, flagged if a possible data problem could explain its rank or
-- its hospital's. The table covers the baseline too, so a finding of too few deaths at any time flags a unit that is
-- below the average.
-- Empty unless an indicator uses: profile.
with caveats as (
    select indicator, unit, false as only_if_low from unit_doubts
    union all
    select indicator, unit, true as only_if_low from input_checks
    where file = 'few_deaths'
),

flagged as (
    select indicator, league_ranks.unit
    from league_ranks
    inner join units using (indicator, unit)
    inner join caveats using (indicator)
    where caveats.unit in (league_ranks.unit, parent_unit) and (residual < 0 or not only_if_low)
)

select * exclude (depth), (indicator, unit) in (select (indicator, unit) from flagged) as check_data_first
from league_ranks
order by indicator, depth, rank, unit
