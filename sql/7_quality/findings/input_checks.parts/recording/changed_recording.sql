-- Since some month, at one hospital or at all, a value of a column that a definition reads is twice or half as common,
-- by the margin in recording_rules. The clearest change in each column is named, unless another kind names it.
select
    unit,
    column_name as subject,
    cases::bigint as affected,
    format('{}. Either the recording of {} has changed, or the patients have.', change_words, column_name) as message,
    format('Ask {} what changed then.', if(unit is null, 'the supplier of the extract', 'it')) as advice
from recording_changes
where stretch = 'since' and what is not null
window same_column as (partition by unit, column_name)
qualify
    row_number() over (same_column order by evidence desc, indicator asc, level asc, measure asc) = 1
    and not bool_or(measure = 'coding_depth' and direction < 0 and unit is not null) over same_column
