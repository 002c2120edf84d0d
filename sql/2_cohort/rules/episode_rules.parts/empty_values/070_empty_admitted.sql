-- Candidates with no date of admission, where a rule, a look-back or the outcome needs one.
-- Source: this project.
select distinct indicator, 'admitted is empty' as rule, true as is_empty_value, case_key
from used_columns
inner join candidates using (indicator)
where column_name = 'admitted' and required and admitted is null
