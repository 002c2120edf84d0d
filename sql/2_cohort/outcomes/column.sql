-- A yes in a column of the user's own.
-- Source: this project.
select
    indicator,
    outcome.column || ' is true' as description,
    'events' as event_name,
    case_key,
    flags[outcome.column] as observed
from outcome_definitions
left join candidates using (indicator)
where outcome.kind = 'column'
