-- A lookup of the things that are counted to find changes in recording, with one row per thing (`thing_id`). An example
-- is an indicator's stays in which the column `emergency` has the value (`level`) "empty". `measure` names the file of
-- recording_measures.parts that counts the thing, and `what` describes it for messages.
select thing_id, measure, indicator, column_name, level, min(what) as what
from (select distinct thing_id, measure, indicator, column_name, level, what from recording_counts) as named
group by all
