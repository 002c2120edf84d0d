-- Gathers the counts in which changes in recording are looked for. A row counts one thing at a hospital in a month,
-- such as the stays with `emergency` empty. The thing is named by its measure, indicator, column and value (`level`).
-- `thing_id` stands for those four names, because a number is much quicker to group by.
select
    hash(file, indicator, column_name, coalesce(level, '')) as thing_id,
    * exclude (file) replace (coalesce(level, '') as level),
    -- Each file in recording_measures.parts is one measure, and `file` is the name of the one that gave the row.
    file as measure
from recording_measures
