-- Each unit's cases a month, as its limits are designed for. They are kept with the model, as the case mix is.
with kept as (
    select indicator, model_id, unit_type, unit, cases_per_month
    from stored_volumes
    inner join design_periods using (indicator, model_id, unit_type)
    where reused
),

counted as (
    select indicator, model_id, unit_type, unit, months, design_from, sum(cases) as cases, min(month) as first_month
    from unit_months
    inner join design_periods using (indicator)
    anti join kept using (indicator)
    where in_baseline or not from_baseline
    group by all
),

-- A unit joined late if chance would put all its cases in so few last months less than once in a thousand times.
timed as (
    select
        *,
        least(greatest(months - date_diff('month', design_from, first_month), 1), months) as last_months,
        pow(last_months / months, cases) < 0.001 as joined_late
    from counted
)

select * from kept

union all

select indicator, model_id, unit_type, unit, cases / if(joined_late, last_months, months) as cases_per_month
from timed
