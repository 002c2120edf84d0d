-- The principal diagnoses that each indicator takes, as the extract writes them: all, if it names none. This rule and
-- procedures_rule list what passes, since most of an extract does not.
-- Source: the built-in codes are those of Andrianopoulos 2012 (infarction, stroke, heart failure), Queensland Health
-- 2014 (pneumonia) and Ghith 2016 (heart failure).
select indicator, principal_codes.*
from principal_codes
inner join code_matches on principal_code = code
where used_by = 'cohort.principal_diagnosis'

union all

select indicator, principal_codes.*
from cohort_definitions
cross join principal_codes
where cohort.principal_diagnosis is null
