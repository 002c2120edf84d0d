-- The published league table, with one row per indicator and unit. Units are ranked by their `residual` in a multilevel
-- model, which is their log odds ratio of the event after allowing for case mix, so a negative one is better than
-- average. `check_data_first` warns that a possible data problem at the unit, or at its hospital, could explain its
-- rank.
-- Empty unless an indicator uses: profile.
with caveats as (
    select indicator, unit, false as only_if_low from unit_doubts
    union all
    -- `file` names the check that gave a row of input_checks. This one finds hospitals that record implausibly few
    -- deaths in any period, including the baseline that the table also covers. That can explain only a low residual.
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
-- `depth` puts outer units, such as hospitals, before the units inside them, such as wards.
order by indicator, depth, rank, unit
