-- This run's volumes, and those of indicators that it does not chart.
with kept as (
    select indicator, model_id from next_fits
    where run_id < (select run_id from this_run)
)

select * from volumes
union all by name
select * from stored_volumes
anti join volumes using (indicator)
semi join kept using (indicator, model_id)
