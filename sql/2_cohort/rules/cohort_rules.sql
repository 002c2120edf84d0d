-- One row per indicator and rule, in order: by the number of its file, and within a file as vladdb.toml lists them.
-- An empty value comes before the rule that needs it.
select
    indicator,
    rule,
    (row_number() over (
        partition by indicator order by min((file, listed, is_empty_value is not true)), rule
    ))::integer as rule_order,
    min(file) as rule_file,
    bool_or(is_empty_value is true) as is_empty_value,
    bool_or(is_skipped is true) as is_skipped,
    min(column_name) as column_name,
    count(case_key) as failed_by
from failures
group by indicator, rule
