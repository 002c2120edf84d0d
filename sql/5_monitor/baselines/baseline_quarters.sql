-- One row per baseline, comparable unit, calendar quarter and diagnosis group, from which overdispersion is estimated.
-- To keep the table small, the real cases are replaced by a number of `cases` that all have one `risk`, chosen so that
-- their events have the same mean and variance.
with comparable as (
    select baseline_id, unit from fitted_baseline_effects
    -- A unit is set apart if it has too few events to be compared with the others.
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
    least(greatest(1 - variance / nullif(expected, 0), 1e-9), 1 - 1e-9) as risk,
    expected / risk as cases
from totals
semi join comparable using (baseline_id, unit)
