-- The runs, with this one added.
select * from stored_runs
union all by name
select this_run.*, rows_read, rows_read - sound_episodes as rows_rejected, last_discharged
from this_run
cross join extract_span
