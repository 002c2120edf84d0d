-- One finding per hospital (or all hospitals) and column that an indicator reads, where some value has become twice or
-- half as common. That can raise or hide an alert with no change in care. The clearest change in each column is named,
-- unless coding_fell names it.
select
    unit,
    column_name as subject,
    cases::bigint as affected,
    format('{}. Either the recording of {} changed, or the patients did.', change_words, column_name) as message,
    if(unit is null, 'Ask the supplier of the extract', 'Ask the hospital')
    || strftime(from_date, ' what changed in %B %Y.') as advice
-- This earlier step finds the changes, by the thresholds in recording_rules. An empty unit means all hospitals.
from recording_changes
-- Keep the lasting changes (`since` some month) that have a description (`what`). Other findings report the rest.
where stretch = 'since' and what is not null
window same_column as (partition by unit, column_name)
qualify
    row_number() over (same_column order by evidence desc, indicator asc, level asc, measure asc) = 1
    -- A fall in a hospital's secondary diagnoses per stay (`coding_depth`) is left to coding_fell.sql.
    and not bool_or(measure = 'coding_depth' and direction < 0 and unit is not null) over same_column
