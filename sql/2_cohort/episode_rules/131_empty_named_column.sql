-- Candidates with no value in a column that holds the outcome, a supplied risk, a numeric term or a unit.
-- Source: this project.
select indicator, column_name || ' is empty' as rule, listed, true as is_empty_value, case_key
from used_columns
inner join candidates using (indicator)
where
    (used_by = 'outcome.column' or kind in ('risk', 'number', 'unit'))
    and case kind
        when 'flag' then flags[column_name] is null
        when 'unit' then units[column_name] is null
        else numbers[column_name] is null
    end
