-- The steps of each run, with this one's added.
select * from stored_run_steps
union all by name
select (select run_id from this_run) as run_id, * from step_times
