-- One row per published build, this one included, with its versions and the size of its extract.
select * from stored_runs
union all by name
select this_run.*, input_counts.rows_read, rows_rejected, last_discharged
from this_run
cross join extract_span
inner join input_counts on input = 'episodes'
order by run_id
