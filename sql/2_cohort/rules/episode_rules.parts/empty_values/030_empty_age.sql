-- Candidates with no age, where the age rule or the age bands need one.
-- Source: this project.
select indicator, 'age is empty' as rule, true as is_empty_value, case_key
from used_columns
inner join candidates using (indicator)
where used_by in ('cohort.age', 'risk.age_bands') and age is null
