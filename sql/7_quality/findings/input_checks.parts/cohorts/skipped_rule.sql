-- One finding per cohort rule that is skipped because the extract lacks the column that it reads.
select
    indicator,
    format('The data does not record "{}", so no stay is left out on that basis.', replace(column_name, '_', ' '))
        as message,
    column_name as subject,
    format('Add the column {}, or remove the rule.', column_name) as advice
from cohort_rules
where is_skipped
