-- Cases by risk, as the limits are designed for. It is kept with its model, so that an h derived from it holds still.
with kept as (
    select indicator, model_id, risk, cases
    from stored_case_mix
    inner join design_periods using (indicator, model_id)
    where reused and not corrected
)

select * from kept

union all

select indicator, design_periods.model_id, risk, sum(cases)::bigint as cases
from slice_risks
inner join design_periods using (indicator)
inner join indicator_dates using (indicator)
anti join kept using (indicator)
anti join variations using (indicator)
where purpose = 'score' and (not from_baseline or slice_from between baseline_from and baseline_to)
group by all
