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
    observed / nullif(expected, 0) as ratio,
    observed_lower / nullif(expected, 0) as ratio_lower,
    observed_upper / nullif(expected, 0) as ratio_upper,
    is_tested and 2 * tail < 0.01 / levels as stands_out,
    case when stands_out then if(observed > share * among, 'worse', 'better') end as direction,
    is_tested,
    from_date,
    to_date,
    compared_with
from level_tails
order by indicator, unit, dimension, level
