-- Where does a unit's figure lie? A level stands out if its events, given the unit's total, have a two-sided binomial
-- tail under 0.01 divided by the unit's number of levels in all breakdowns.
-- Needs: monitor.breakdowns.
select
    indicator,
    unit,
    dimension,
    level,
    cases,
    observed,
    expected,
    -- Next to nothing is expected of a level that had no event anywhere.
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
