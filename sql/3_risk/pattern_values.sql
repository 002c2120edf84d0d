-- The level or number of each variable in each risk pattern.
with examples as (
    select indicator, pattern_id, min(example) as case_key
    from pattern_counts
    group by all
)

select indicator, pattern_id, variable_order, level, value
from examples
inner join case_terms using (case_key)
