-- A complication: one of the outcome's codes as a secondary diagnosis, unless it is marked as present on admission.
-- Source: this project.
-- Needs: outcome.diagnosis.
with complications as (
    select distinct indicator, episode_key, true as observed
    from episode_codes
    inner join code_matches using (code)
    where used_by = 'outcome.codes' and not is_principal and present_on_admission is not true
)

select
    indicator,
    'A secondary diagnosis in ' || array_to_string(outcome.codes, ', ') as description,
    'complications' as event_name,
    case_key,
    observed
from outcome_definitions
left join candidates using (indicator)
left join complications using (indicator, episode_key)
where outcome.kind = 'diagnosis'
