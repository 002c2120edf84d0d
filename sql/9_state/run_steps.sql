-- The steps of every published build, the slowest first.
select * from next_run_steps
order by run_id asc, seconds desc, step asc
