-- Candidates with no value in a column that holds the outcome, a supplied risk, a term or a unit. An empty
-- transfer_in, transfer_out, acute, emergency or day_case is false, and so is a flag in risk.if_present.
-- Source: this project.
with needed as (
    select * from used_columns
    where
        used_by = 'outcome.column' or kind in ('risk', 'number', 'unit')
        or (
            used_by = 'risk.flags' and required
            and column_name not in ('transfer_in', 'transfer_out', 'acute', 'emergency', 'day_case')
        )
),

lacking as (
    select indicator, column_name, listed, value_set
    from needed
    cross join value_sets
    where case kind when 'flag' then flags[column_name] is null when 'unit' then units[column_name] is null end
)

select indicator, column_name || ' is empty' as rule, listed, true as is_empty_value, case_key
from lacking
inner join candidates using (indicator, value_set)

union all

select indicator, column_name || ' is empty' as rule, listed, true as is_empty_value, case_key
from needed
inner join candidates using (indicator)
where kind in ('risk', 'number') and numbers[column_name] is null
