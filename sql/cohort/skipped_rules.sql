-- Rules on a standard flag that the extract has no column for.
with present as (
    select column_name from input_columns
    where input = 'episodes'
)

select indicator, column_name
from flag_rules
anti join present using (column_name)
where optional and indicator in (select base_indicator from definitions)
