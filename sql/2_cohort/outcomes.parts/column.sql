-- A yes in a column of the user's own.
-- Source: this project.
-- Empty unless an indicator uses: outcome.column.
select
    indicator,
    outcome.column || ' is true' as description,
    'events' as event_name,
    case_key,
    flags[outcome.column] as observed
from outcome_definitions
left join candidates using (indicator)
left join value_sets using (value_set)
where outcome.kind = 'column'
