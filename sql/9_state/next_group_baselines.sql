-- This run's baselines by diagnosis group, and those of indicators that it does not chart.
with kept as (
    select indicator, model_id from next_fits
    where run_id < (select run_id from this_run)
)

select * from group_baselines
union all by name
select * from stored_group_baselines
anti join group_baselines using (indicator)
semi join kept using (indicator, model_id)
