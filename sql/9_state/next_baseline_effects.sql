-- This run's baseline effects, and those of indicators that it does not chart.
with kept as (
    select indicator, model_id from next_fits
    where run_id < (select run_id from this_run)
)

select * from baseline_effects
union all by name
select * from stored_baseline_effects
anti join baseline_effects using (indicator)
semi join kept using (indicator, model_id)
