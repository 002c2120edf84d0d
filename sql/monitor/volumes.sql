-- Each unit's cases a month, as its limits are designed for. They are kept with the model, as the case mix is.
with kept as (
    select indicator, model_id, unit_type, unit, cases_per_month
    from stored_volumes
    inner join design_periods using (indicator, model_id, unit_type)
    where reused
)

select * from kept

union all

select indicator, model_id, unit_type, unit, sum(cases) / months as cases_per_month
from unit_months
inner join design_periods using (indicator)
anti join kept using (indicator)
where in_baseline or not from_baseline
group by indicator, model_id, unit_type, unit, months
