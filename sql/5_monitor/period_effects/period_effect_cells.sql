-- One row per unit, monitored month and diagnosis: the counts from which period effects, the changes that all units
-- share, are estimated. `risks` lists its cases and events in bands of 0.5 in log odds. A month has no rows, and so no
-- period effect, unless five or more units with a usable baseline effect have cases in it.
-- Empty unless an indicator uses: baseline.
with pooled as (
    select
        unit_id,
        baseline_id,
        month,
        diagnosis,
        is_new,
        { 'cases': count(*), 'events': sum(observed)::bigint, 'risk': sum(exact_expected)::double / count(*) } as counts
    from case_months
    where is_monitored and not in_baseline
    group by unit_id, baseline_id, month, diagnosis, is_new, floor(risk_band / 10)
),

cells as (
    select * exclude (counts), list(counts) as risks, sum(counts.cases) as cases, sum(counts.events) as events
    from pooled
    group by all
),

with_baseline_effects as (
    select cells.*, indicator, unit, has_usable_baseline, baseline_log_odds, predictive_variance
    from cells
    inner join numbered_units using (unit_id)
    inner join unit_baseline_effects using (baseline_id, indicator, unit)
),

adjusted_months as (
    select indicator, month from with_baseline_effects
    where has_usable_baseline
    group by all
    having count(distinct unit_id) >= 5
)

select (row_number() over (order by indicator, month, unit, diagnosis))::integer as cell_id, *
from with_baseline_effects
semi join adjusted_months using (indicator, month)
