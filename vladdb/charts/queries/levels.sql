-- The legend's words for each level.
with tunings as (
    select distinct level, odds_ratio
    from vlad_limits
    where indicator = $indicator and case_number = 1
)

select
    level,
    printf('Level %d: odds %s', level, string_agg(printf('×%g', odds_ratio::double), ' or ' order by odds_ratio desc))
        as purpose
from tunings
group by level
order by level
