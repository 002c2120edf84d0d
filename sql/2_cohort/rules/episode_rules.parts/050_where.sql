-- Candidates whose value in a column, the episode's or its hospital's, is not among those listed. A ward may be written
-- alone or as hospital/ward. An empty value is the level `unknown`, and is kept only if that is listed.
-- Source: this project. No built-in indicator has such a rule.
-- Empty unless an indicator uses: cohort.where.
with valued as not materialized (
    select candidates.*, categories from candidates
    inner join value_sets using (value_set)
),

where_rules as (
    select indicator, listed, column_name, cohort."where"[column_name] as levels
    from cohort_definitions
    inner join used_columns using (indicator)
    where used_by = 'cohort.where'
)

select
    where_rules.indicator,
    format('{} is not {}', column_name, array_to_string(levels, ' or ')) as rule,
    listed,
    column_name,
    case_key
from where_rules
left join valued
    on
        where_rules.indicator = valued.indicator
        and not list_contains(levels, coalesce(categories[column_name], 'unknown'))
        and (column_name = 'ward' and list_contains(levels, hospital || '/' || categories[column_name])) is not true

union all by name

select indicator, column_name || ' is empty' as rule, listed, true as is_empty_value, case_key
from where_rules
inner join valued using (indicator)
where categories[column_name] is null and not list_contains(levels, 'unknown')
