-- A stay of more than so many days, among patients who left alive. A stay is the difference between two dates.
-- Source: this project.
-- Empty unless an indicator uses: outcome.long_stay.
select
    indicator,
    format('A stay of more than {} days', outcome.days) as description,
    'long stays' as event_name,
    true as survivors_only,
    case_key,
    died as died_in_care,
    discharged - admitted > outcome.days as observed
from outcome_definitions
left join candidates using (indicator)
where outcome.kind = 'long_stay'
