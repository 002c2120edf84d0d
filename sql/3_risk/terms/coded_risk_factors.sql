-- One row per case and code list of its risk model that it has. Comorbidities never come from the episode's principal
-- code, nor from one that arose in hospital. A code that is the outcome is a comorbidity only if it was present on
-- admission. With look_back_years they come from the patient's earlier episodes instead.
with listed as materialized (
    select * from episode_codes
    semi join code_matches on episode_codes.code = code_matches.code and starts_with(used_by, 'risk.')
)

select distinct case_key, list_id
from cases
inner join listed using (episode_key)
inner join code_matches using (indicator, code)
where
    starts_with(used_by, 'risk.')
    and look_back_years is null
    and if(
        used_by = 'risk.principal_diagnosis',
        is_principal,
        not is_principal and coalesce(present_on_admission, not is_outcome)
    )

union all

select case_key, list_id
from look_back
semi join cases using (case_key)
