-- Candidates with no principal diagnosis, where a risk term needs one.
-- Source: this project.
with coded as (
    select episode_key from episode_codes
    where is_principal
)

select indicator, 'principal_diagnosis is empty' as rule, true as is_empty_value, case_key
from used_columns
inner join candidates using (indicator)
anti join coded using (episode_key)
where used_by = 'risk.principal_diagnosis'
