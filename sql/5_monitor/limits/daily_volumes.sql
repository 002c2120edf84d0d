-- The cases of each design period, by unit and day. A stray date counts on the period's nearest day.
with chosen as (
    select baseline_id, unit, discharged, exact_expected, variance from baseline_cases

    union all

    select baseline_id, unit, discharged, exact_expected, variance
    from scored_cases
    inner join design_periods using (baseline_id)
    where not from_baseline
)

select
    baseline_id,
    unit,
    least(greatest(discharged, design_from), design_to) as day,
    count(*) as cases,
    sum(exact_expected) as expected,
    sum(variance) as variance
from chosen
inner join design_periods using (baseline_id)
anti join variations using (indicator)
group by all
