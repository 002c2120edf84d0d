-- One row per comparable unit, calendar quarter and diagnosis group of each baseline, from which overdispersion is
-- estimated. The real cases are replaced by `cases` of one `risk`, whose events have the same mean and variance.
with comparable as (
    select baseline_id, unit from fitted_baseline_effects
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
