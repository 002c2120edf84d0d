-- This run's case mixes, and those of indicators that it does not chart.
with kept as (
    select indicator, model_id from next_fits
    where run_id < (select run_id from this_run)
)

select * from case_mix
union all by name
select * from stored_case_mix
anti join case_mix using (indicator)
semi join kept using (indicator, model_id)
