-- Candidates for which a yes/no column in `require` is false, or one in `exclude` is true. The column may be the
-- episode's or its hospital's. An empty transfer_in, transfer_out, acute, emergency or day_case is false, and if the
-- extract has no such column its rule is skipped. Any other empty column excludes the candidate.
-- Source: Queensland Health 2014 for pneumonia. The other built-in flags are this project's defaults.
with present as (
    select column_name from input_columns
    where input = 'episodes'
),

flag_rules as (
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
        column_name not in (select column_name from present) as is_skipped
    from used_columns
    where used_by in ('cohort.require', 'cohort.exclude')
)

select
    flag_rules.indicator,
    if(excludes_when, words, 'not ' || words)
    || if(is_skipped, ' (skipped: the extract has no such column)', '') as rule,
    listed,
    column_name,
    is_skipped,
    case_key
from flag_rules
left join candidates on flag_rules.indicator = candidates.indicator and flags[column_name] = excludes_when

union all by name

select indicator, column_name || ' is empty' as rule, listed, true as is_empty_value, case_key
from flag_rules
inner join candidates using (indicator)
where not is_standard_flag and flags[column_name] is null
