-- The steps of every published build, the slowest first. A view's time is part of its reader's.
select * from stored_run_steps
union all by name
select (select run_id from this_run) as run_id, * from step_times
order by run_id asc, seconds desc, step asc
