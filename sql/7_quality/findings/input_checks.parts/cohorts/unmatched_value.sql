-- No episode has a value that `where` or `procedures` lists.
-- Needs: cohort.where or cohort.procedures.
with listed_levels as (
    select indicator, column_name, unnest(cohort."where"[column_name]) as level
    from cohort_definitions
    inner join used_columns using (indicator)
    where used_by = 'cohort.where'
),

found_levels as (
    select distinct
        indicator,
        column_name,
        unnest([coalesce(categories[column_name], 'unknown'), hospital || '/' || categories[column_name]]) as level
    from used_columns
    inner join candidates using (indicator)
    inner join value_sets using (value_set)
    where used_by = 'cohort.where'
),

found_procedures as (
    select * from procedure_matches
    where zeros = ''
)

select
    indicator,
    count(*) as affected,
    format(
        'No episode has the listed value "{}" for {}, so the cohort may be too small.',
        string_agg(level, '", "' order by level), column_name
    ) as message,
    column_name as subject,
    'Check the spelling and the case in cohort.where or cohort.procedures.' as advice
from listed_levels
anti join found_levels using (indicator, column_name, level)
semi join found_levels as any_level using (indicator)
group by indicator, column_name

union all by name

select
    indicator,
    count(*) as affected,
    format(
        'No episode has the listed procedure {}, so the cohort may be too small.',
        string_agg(if(first_code = last_code, first_code, first_code || ' to ' || last_code), ', ' order by first_code)
    ) as message,
    'Check the spelling and the case in cohort.where or cohort.procedures.' as advice
from procedure_ranges
anti join found_procedures using (indicator, first_code, last_code)
group by indicator
