-- The counts from which overdispersion is estimated: how much a unit's results vary between quarters beyond chance. One
-- row per baseline, comparable unit, calendar quarter and diagnosis group.
with comparable as (
    select baseline_id, unit from fitted_baseline_effects
    -- `set_apart` marks a unit with so few events, for its patients, that it is not comparable with the others.
    where not set_apart
),

totals as (
    select
        baseline_id,
        unit,
        date_trunc('quarter', discharged)::date as quarter,
        coalesce(diagnosis_group, '') as diagnosis_group,
        sum(observed)::bigint as events,
        sum(exact_expected)::double as expected,
        sum(variance)::double as variance
    from baseline_cases
    group by all
)

select
    baseline_id,
    unit,
    quarter,
    diagnosis_group,
    events,
    -- To keep the table small, the real cases are replaced by a number of `cases` that all have one `risk`, chosen so
    -- that their events have the same mean and variance. The risk is kept strictly between 0 and 1.
    least(greatest(1 - variance / nullif(expected, 0), 1e-9), 1 - 1e-9) as risk,
    expected / risk as cases
from totals
semi join comparable using (baseline_id, unit)
