-- The rows of every file in recording_measures.parts, each of which counts one thing by hospital and month, such as the
-- stays with `emergency` empty. The thing is named by its file (`measure`), indicator, column and value (`level`).
-- `thing_id` stands for those four names, because a number is much quicker to group by.
select
    hash(file, indicator, column_name, coalesce(level, '')) as thing_id,
    * exclude (file) replace (coalesce(level, '') as level),
    file as measure
from recording_measures
