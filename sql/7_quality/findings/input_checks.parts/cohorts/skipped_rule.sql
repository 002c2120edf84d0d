-- The column of a flag that a rule reads is absent.
select
    indicator,
    format('The extract has no {} column, so the rule on it is skipped.', column_name) as message,
    column_name as subject,
    'Add the column, or remove the rule.' as advice
from cohort_rules
where is_skipped
