-- The counts from which period effects are estimated: the changes since the baseline that all units share, such as an
-- epidemic. One row (a cell) per unit, monitored month and diagnosis. `risks` lists its cases and events in bands of
-- similar risk, and `is_new` marks a diagnosis that the baseline lacked.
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
    -- A `risk_band` is 0.05 wide in log odds, so these bands are 0.5 wide.
    group by unit_id, baseline_id, month, diagnosis, is_new, floor(risk_band / 10)
),

cells as (
    select * exclude (counts), list(counts) as risks, sum(counts.cases) as cases, sum(counts.events) as events
    from pooled
    group by all
),

-- Add how far the unit's log odds differed from the risk model's in the baseline, and the variance around that figure.
with_baseline_effects as (
    select cells.*, indicator, unit, has_usable_baseline, baseline_log_odds, predictive_variance
    from cells
    inner join numbered_units using (unit_id)
    inner join unit_baseline_effects using (baseline_id, indicator, unit)
),

-- A month has period effects only if it has cases at five or more units whose baselines can be used.
adjusted_months as (
    select indicator, month from with_baseline_effects
    where has_usable_baseline
    group by all
    having count(distinct unit_id) >= 5
)

select (row_number() over (order by indicator, month, unit, diagnosis))::integer as cell_id, *
from with_baseline_effects
semi join adjusted_months using (indicator, month)
