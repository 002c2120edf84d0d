-- One row per baseline and distinct predicted risk, with the number of cases that have that risk at all units together.
-- This distribution of risks decides how many cases a CUSUM takes to signal, so run lengths are calculated from it.
-- The cases are those of the baseline, or the monitored cases if the baseline has none. The rows are stored with the
-- risk model and reused with it, so that a threshold h derived from them does not change between runs.
with kept as (
    select baseline_id, indicator, model_id, risk, stored_case_mix.cases
    from stored_case_mix
    inner join design_periods using (indicator, model_id)
    -- The risk model was fitted in an earlier run.
    where reused
),

risks as (
    select baseline_id, risk, slice_risks.cases
    -- A slice is a run of days under one model, and slice_risks counts its cases by risk.
    from slice_risks
    inner join slices using (slice_id)
    inner join design_periods using (baseline_id)
    -- 'score' picks the models that charts use, and not those refitted for validation. `from_baseline` is false if the
    -- baseline has no cases.
    where purpose = 'score' and (in_baseline or not from_baseline)

    union all

    -- The cases of each later, renewed baseline, under that baseline's own model.
    select baseline_id, risk, cases from renewal_scores
)

select * from kept

union all

select baseline_id, indicator, model_id, risk, sum(risks.cases)::bigint as cases
from risks
inner join design_periods using (baseline_id)
anti join kept using (baseline_id)
-- A copy of an indicator with one rule changed, for a sensitivity analysis, uses the original's limits.
anti join variations using (indicator)
group by all
