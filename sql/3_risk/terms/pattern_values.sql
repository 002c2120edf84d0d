-- The level or number of each variable in each risk pattern, as one of its cases has them.
with firsts as (
    select indicator, pattern_id, min(example) as case_key
    from pattern_counts
    group by all
),

examples as (
    select firsts.*, age, value_set, principal_code
    from firsts
    inner join candidates using (indicator, case_key)
)

select indicator, pattern_id, variable_order, level, value from examples
inner join case_terms using (case_key)
union all
select indicator, pattern_id, variable_order, level, value from examples
inner join shared_terms using (indicator, age)
union all
select indicator, pattern_id, variable_order, level, value from examples
inner join shared_terms using (indicator, value_set)
union all
select indicator, pattern_id, variable_order, level, value from examples
inner join shared_terms using (indicator, principal_code)
