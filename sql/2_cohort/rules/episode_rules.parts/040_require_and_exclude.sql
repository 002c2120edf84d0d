-- Candidates for which a yes/no column in `require` is false, or one in `exclude` is true. The column may be the
-- episode's or its hospital's. An empty transfer_in, transfer_out, acute, emergency or day_case is false, and if the
-- extract has no such column its rule is skipped. Any other empty column excludes the candidate.
-- Source: Queensland Health 2014 for pneumonia. The other built-in flags are this project's defaults.
with flag_rules as (
    select
        indicator,
        listed,
        column_name,
        used_by = 'cohort.exclude' as excludes_when,
        case column_name
            when 'acute' then 'an acute admission'
            when 'emergency' then 'an emergency admission'
            when 'day_case' then 'a day case'
            when 'transfer_in' then 'transferred in'
            when 'transfer_out' then 'transferred out'
            else 'marked as ' || replace(column_name, '_', ' ')
        end as words,
        not required as is_standard_flag,
        column_name not in (select column_name from input_episode_columns) as is_skipped
    from used_columns
    where used_by in ('cohort.require', 'cohort.exclude')
),

judged as (
    select indicator, column_name, value_set, flags[column_name] is null as is_empty_value
    from flag_rules
    cross join value_sets
    where coalesce(flags[column_name] = excludes_when, not is_standard_flag)
),

failing as (
    select indicator, column_name, is_empty_value, case_key
    from judged
    inner join candidates using (indicator, value_set)
),

excluded as (
    select * from failing
    where not is_empty_value
)

select
    indicator,
    if(excludes_when, words, 'not ' || words)
    || if(is_skipped, ' (skipped: the extract has no such column)', '') as rule,
    listed,
    column_name,
    is_skipped,
    case_key
from flag_rules
left join excluded using (indicator, column_name)

union all by name

select indicator, column_name || ' is empty' as rule, listed, is_empty_value, case_key
from flag_rules
inner join failing using (indicator, column_name)
where is_empty_value
