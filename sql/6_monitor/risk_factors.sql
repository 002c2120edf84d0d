-- Are a unit's patients sicker? Its share of each risk factor, or its mean of a number, beside the other units'. Both
-- are over the funnel's period.
with begun as (
    select indicator from unit_months
    where is_monitored
),

unit_patterns as (
    select indicator, unit, risk_pattern, count(*) as cases
    from scored_cases
    where is_monitored or indicator not in (select indicator from begun)
    group by all
),

factors as (
    select indicator, term, level is null and kind in ('number', 'index') as is_mean
    from risk_terms
    where kind not in ('supplied', 'interaction') and (kind <> 'number' or term = variable) and entries > 0
),

summed as (
    select indicator, unit, term, sum((cases * least(greatest(value, -1e15), 1e15))::decimal(38, 9)) as total
    from unit_patterns
    inner join risk_patterns using (indicator, risk_pattern)
    group by all
),

totals as (
    select indicator, unit, term, is_mean, cases, coalesce(total, 0) as total
    from funnel_totals
    inner join factors using (indicator)
    left join summed using (indicator, unit, term)
)

select
    indicator,
    unit,
    term,
    is_mean,
    total::double / cases as in_unit,
    (sum(total) over all_units - total)::double / nullif(sum(cases) over all_units - cases, 0) as in_other_units
from totals
window all_units as (partition by indicator, term)
order by indicator, unit, term
