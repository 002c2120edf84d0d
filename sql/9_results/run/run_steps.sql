-- One row per published build and step, with its time, the slowest first. A view's time counts in the step that reads
-- it.
select * from stored_run_steps
union all by name
select (select run_id from this_run) as run_id, * from step_times
order by run_id asc, seconds desc, step asc
