-- Are a unit's patients sicker? There is one row per indicator, unit and risk factor, with the share of its patients
-- who have the factor, or their mean if it is a number. Beside it is the same figure for the other units that it is
-- compared with. Both cover the months over which units are compared.
with unit_patterns as (
    -- A risk pattern is one combination of risk factors, which many cases share.
    select indicator, unit, risk_pattern, count(*) as cases
    from compared_cases
    group by all
),

factors as (
    select indicator, term, level is null and kind in ('number', 'index') as is_mean
    from risk_terms
    -- A `term` is a factor of the risk model. Keep the plain ones that some case has (`entries`), and leave out
    -- supplied risks, interactions, diagnosis chapters and the extra terms of a number's curve.
    where kind not in ('supplied', 'interaction', 'chapter') and (kind <> 'number' or term = variable) and entries > 0
),

summed as (
    -- `value` is a number, or 1 for a factor that is present. It is capped so that the exact decimal sum cannot
    -- overflow.
    select indicator, unit, term, sum((cases * least(greatest(value, -1e15), 1e15))::decimal(38, 9)) as total
    from unit_patterns
    inner join risk_patterns using (indicator, risk_pattern)
    group by all
),

totals as (
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    select indicator, unit, term, is_mean, peer_group, is_own, comparable, cases, coalesce(total, 0) as total
    from compared_units
    inner join factors using (indicator)
    left join summed using (indicator, unit, term)
)

select
    indicator,
    unit,
    term,
    is_mean,
    total::double / cases as in_unit,
    -- The total of all comparable units, without this unit's own, over their cases.
    (sum(if(comparable, total, 0)) over compared - if(comparable, total, 0))::double
    / nullif(sum(if(comparable, cases, 0)) over compared - if(comparable, cases, 0), 0) as in_other_units
from totals
window compared as (partition by indicator, peer_group, term)
qualify is_own
order by indicator, unit, term
