-- Values that are used as they stand, but look like mistakes.
with odd_codes as (
    select count(distinct episode_key) as episodes, min(code) as example
    from secondary_codes
    where
        code in (
            select code from code_dictionary
            where not regexp_full_match(code, '[A-Z][0-9][0-9A-Z]{1,6}|[0-9]{3,5}')
        )
),

amounts as (
    select
        indicator,
        variable,
        value as amount,
        quantile_cont(value, 0.25) over term as lower_quartile,
        quantile_cont(value, 0.75) over term as upper_quartile
    from risk_variables
    inner join pattern_values using (indicator, variable_order)
    inner join scored_cases using (indicator, pattern_id)
    where kind = 'number'
    window term as (partition by indicator, variable)
),

levels as (
    select distinct indicator, variable, level
    from risk_terms
    where kind = 'category' and entries > 0
),

sizes as (
    select indicator, count(*) as episodes from candidates
    group by indicator
),

idle_flags as (
    select indicator, column_name, episodes
    from cohort_rules
    inner join used_columns using (indicator, column_name)
    inner join sizes using (indicator)
    where used_by = 'cohort.exclude' and not is_skipped and failed_by = 0 and episodes >= 500
),

listed_levels as (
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
)

select
    'not_codes' as kind,
    null::varchar as indicator,
    null::varchar as unit,
    episodes as affected,
    format(
        '{:,} episodes have secondary diagnoses that do not read as ICD-10 codes, such as {}. '
        || 'Strip any prefix or description in the mapping SQL.',
        episodes, left(example, 40)
    ) as message
from odd_codes
where episodes > 0 and exists (select 1 from code_lists)

union all

select
    'never_true' as kind,
    indicator,
    null as unit,
    episodes as affected,
    format('{} is never true, so the rule on it excludes nothing.', column_name) as message
from idle_flags

union all

select
    'unmatched_value' as kind,
    indicator,
    null as unit,
    count(*) as affected,
    format(
        'No episode has the listed value "{}" for {}, so the cohort may be too small.',
        string_agg(level, '", "' order by level), column_name
    ) as message
from listed_levels
anti join found_levels using (indicator, column_name, level)
semi join sizes using (indicator)
group by indicator, column_name

union all

select
    'extreme_values' as kind,
    indicator,
    null as unit,
    count(*) as affected,
    format(
        '{:,} cases have a {} far from the rest, such as {:g}. If that stands for unknown, make it empty.',
        count(*), variable, arg_max(amount, abs(amount))
    ) as message
from amounts
where greatest(amount - upper_quartile, lower_quartile - amount) > 20 * nullif(upper_quartile - lower_quartile, 0)
group by indicator, variable

union all

select
    'similar_levels' as kind,
    indicator,
    null as unit,
    count(*) as affected,
    format(
        'The levels "{}" of {} differ only by case, and each gets its own risk. If they are one, spell it one way.',
        string_agg(level, '" and "' order by level), variable
    ) as message
from levels
group by indicator, variable, lower(level)
having count(*) > 1
