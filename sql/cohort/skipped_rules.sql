-- Rules on a standard flag that the extract has no column for.
select indicator, column_name
from flag_rules
anti join (select column_name from input_columns where input = 'episodes') as present using (column_name)
where optional and indicator in (select base_indicator from definitions)
