-- One row per baseline, unit and day with cases, over the period on which control limits are based (`design_from` to
-- `design_to`). That is the baseline, or the monitored period if the baseline has no cases. Each unit's cases a month
-- are worked out from these. A discharge outside the period counts on the period's nearest day.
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
-- A copy of an indicator with one rule changed, for a sensitivity analysis, uses the original's limits.
anti join variations using (indicator)
group by all
