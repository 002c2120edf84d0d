-- The terms of each risk pattern, reference levels included.
with examples as (
    select indicator, pattern_id, min(example) as case_key
    from pattern_counts
    group by all
)

select
    indicator,
    pattern_id,
    variable_order,
    variable,
    kind,
    level,
    concat_ws('=', variable, level) as term,
    value
from examples
inner join case_terms using (case_key)
inner join risk_variables using (indicator, variable_order)
