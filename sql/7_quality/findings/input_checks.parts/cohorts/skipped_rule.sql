-- The column of a flag that a rule reads is absent.
select
    indicator,
    format('The extract has no {} column, so the rule on it is skipped.', column_name) as message,
    column_name as subject,
    'Add the column, or remove the rule.' as advice
from cohort_rules
where is_skipped

union all by name

select
    indicator,
    'The extract has no emergency column, so every admission counts as one.' as message,
    'Add the column, or remove the rule.' as advice
from outcome_descriptions
where outcome_kind = 'readmission' and 'emergency' not in (select column_name from input_episode_columns)
