-- One finding per indicator and column for which `cohort.where` or `cohort.procedures` lists a value that no episode
-- has. The value is probably misspelt, so that patients are missed.
-- Empty unless an indicator uses: cohort.where or cohort.procedures.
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
        -- A value, such as a ward, may be listed alone or as hospital/value.
        unnest([coalesce(categories[column_name], 'unknown'), hospital || '/' || categories[column_name]]) as level
    from used_columns
    -- Candidates are the stays with the indicator's diagnosis, before any exclusion.
    inner join candidates using (indicator)
    -- A value set is one combination of flags, categories and units, which many stays share.
    inner join value_sets using (value_set)
    where used_by = 'cohort.where'
),

found_procedures as (
    select * from procedure_matches
    -- Keep the codes that match as written, and not only after a lost leading zero is put back.
    where zeros = ''
)

select
    indicator,
    count(*) as affected,
    format(
        'Stays with "{}" as their {} should be included, but there are none. Some patients may have been missed.',
        string_agg(level, '" or "' order by level), replace(column_name, '_', ' ')
    ) as message,
    column_name as subject,
    'Check the spelling and the case in cohort.where or cohort.procedures.' as advice
from listed_levels
anti join found_levels using (indicator, column_name, level)
-- Say nothing if no stay has the indicator's diagnosis.
semi join found_levels as any_level using (indicator)
group by indicator, column_name

union all by name

select
    indicator,
    count(*) as affected,
    format(
        'Stays with the procedure {} should be included, but there are none. Some patients may have been missed.',
        string_agg(if(first_code = last_code, first_code, first_code || ' to ' || last_code), ', ' order by first_code)
    ) as message,
    'Check the spelling and the case in cohort.where or cohort.procedures.' as advice
from procedure_ranges
anti join found_procedures using (indicator, first_code, last_code)
group by indicator
