-- Each numeric variable's terms at every other percentile of the cases, from the 2nd to the 98th.
-- Empty unless an indicator uses: risk.splines or risk.numeric.
with counted as (
    select
        indicator,
        variable_order,
        value,
        sum(sum(cases)) over (variable_values order by value) / sum(sum(cases)) over variable_values as share_so_far
    from risk_variables
    inner join pattern_values using (indicator, variable_order)
    inner join pattern_counts using (indicator, pattern_id)
    where kind = 'number'
    group by indicator, variable_order, value
    window variable_values as (partition by indicator, variable_order)
),

wanted as (
    select indicator, variable_order, variable, unnest(range(2, 100, 2)) / 100 as share
    from risk_variables
    where kind = 'number'
),

quantiles as (
    select wanted.*, value
    from wanted
    asof join counted
        on
            wanted.indicator = counted.indicator
            and wanted.variable_order = counted.variable_order
            and share <= share_so_far
)

select indicator, variable, share, value, variable as term, value as term_value from quantiles

union all

select indicator, variable, share, value, term, term_value
from quantiles
inner join spline_terms using (indicator, variable_order, value)
