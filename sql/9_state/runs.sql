-- Every published build, this one included.
select * from next_runs
order by run_id
