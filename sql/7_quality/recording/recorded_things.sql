-- One row per thing that is counted to find changes in recording, such as the stays with `emergency` empty, with its
-- names and its description (`what`).
select thing_id, measure, indicator, column_name, level, min(what) as what
from (select distinct thing_id, measure, indicator, column_name, level, what from recording_counts) as named
group by all
