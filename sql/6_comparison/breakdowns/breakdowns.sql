-- In which patients does a unit's excess lie? One row per unit, breakdown (`dimension`) and `level` of it, such as
-- weekend admissions, with observed and expected events. A level `stands_out` if its share of the unit's events fails a
-- two-sided binomial test at 0.01, with a Bonferroni correction for the unit's number of `levels` in all breakdowns.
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
    is_tested and 2 * tail < 0.01 / levels as stands_out,
    case when stands_out then if(observed > share * among, 'higher', 'lower') end as direction,
    is_tested,
    from_date,
    to_date,
    compared_with
from level_tails
order by indicator, unit, dimension, level
