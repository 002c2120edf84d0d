-- In which patients does a unit's excess lie? One row per indicator, unit, breakdown (`dimension`, such as the day of
-- admission) and `level` of it (such as weekend), with observed and expected events and a 95% interval for their ratio.
-- Empty unless an indicator uses: monitor.breakdowns.
select
    indicator,
    unit,
    dimension,
    level,
    cases,
    observed,
    expected,
    -- A level that had no event at any unit has almost no expected events, so its ratio would mean nothing.
    case when expected > 1e-6 then observed / expected end as ratio,
    case when expected > 1e-6 then observed_lower / expected end as ratio_lower,
    case when expected > 1e-6 then observed_upper / expected end as ratio_upper,
    -- Does the level differ from the rest of its unit? It is expected to have `share` of the unit's `among` events, and
    -- `tail` is the binomial tail probability of what it had. The test is two-sided at 0.01, with a Bonferroni
    -- correction for the unit's number of `levels`. `is_tested` is false if the unit or the level cannot be compared
    -- with others.
    is_tested and 2 * tail < 0.01 / levels as stands_out,
    case when stands_out then if(observed > share * among, 'higher', 'lower') end as direction,
    is_tested,
    from_date,
    to_date,
    compared_with
from level_tails
order by indicator, unit, dimension, level
