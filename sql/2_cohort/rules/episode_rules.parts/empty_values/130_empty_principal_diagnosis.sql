-- Candidates with no principal diagnosis, where a risk term or the diagnosis groups need one.
-- Source: this project.
with needing as (
    select distinct indicator from used_columns
    where used_by in ('risk.principal_diagnosis', 'risk.by_diagnosis')
)

select indicator, 'principal_diagnosis is empty' as rule, true as is_empty_value, case_key
from needing
inner join candidates using (indicator)
where principal_code is null
