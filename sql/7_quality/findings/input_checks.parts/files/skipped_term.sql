-- One row per indicator and optional risk factor (`risk.if_present`) whose column the extract lacks, since the expected
-- risks then do not allow for it.
select distinct
    indicator,
    format('The extract has no {} column, so the expected risks do not allow for it.', column_name) as message,
    column_name as subject,
    'Add the column, or remove the term.' as advice
from used_columns
anti join input_episode_columns using (column_name)
where
    not required and starts_with(used_by, 'risk.') and used_by <> 'risk.by_diagnosis'
    and column_name <> 'principal_diagnosis'
