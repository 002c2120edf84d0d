-- A complication: one of the outcome's codes as a secondary diagnosis that arose in hospital. In a year for which the
-- extract fills in present_on_admission, only the codes marked "no" did. Otherwise every such code is taken to have.
-- Source: this project.
-- Empty unless an indicator uses: outcome.diagnosis.
with marked_years as (
    select distinct year(discharged) as marked_year
    from secondary_codes
    inner join episodes using (episode_key)
    where present_on_admission is not null
),

complications as (
    select distinct indicator, episode_key, true as observed
    from secondary_codes
    inner join code_matches using (code)
    inner join episodes using (episode_key)
    left join marked_years on year(discharged) = marked_year
    where used_by = 'outcome.codes' and not coalesce(present_on_admission, marked_year is not null)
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
