-- Values that are used as they stand, but look like mistakes.
with odd_codes as (
    select count(distinct episode_key) as episodes, min(code) as example
    from episode_codes
    where
        not is_principal
        and code in (
            select code from code_dictionary
            where not regexp_full_match(code, '[A-Z][0-9][0-9A-Z]{1,6}|[0-9]{3,5}')
        )
),

terms as (
    select indicator, variable, kind, slot from risk_variables
    where indicator in (select base_indicator from definitions)
),

amounts as (
    select indicator, variable, numbers[slot] as amount, quantile_cont(amount, [0.25, 0.75]) over term as quartiles
    from cases
    inner join terms using (indicator)
    where kind = 'number'
    window term as (partition by indicator, variable)
),

levels as (
    select distinct indicator, variable, labels[slot] as level
    from cases
    inner join terms using (indicator)
    where kind = 'category'
),

idle_flags as (
    select indicator, column_name, count(*) as episodes
    from candidates
    inner join flag_rules using (indicator)
    where wanted = 0 and numbers[slot] is not null and indicator in (select base_indicator from definitions)
    group by all
    having max(numbers[slot]) = 0 and count(*) >= 500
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
where episodes > 0 and exists (select 1 from code_groups)

union all

select
    'never_true' as kind,
    indicator,
    null as unit,
    episodes as affected,
    format('{} is never true, so the rule on it excludes nothing. Check the codes in its mapping.', column_name)
        as message
from idle_flags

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
where greatest(amount - quartiles[2], quartiles[1] - amount) > 20 * nullif(quartiles[2] - quartiles[1], 0)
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
