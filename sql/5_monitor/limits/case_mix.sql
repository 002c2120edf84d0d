-- One row per baseline and distinct risk, with its number of cases over all units. Run lengths are calculated for this
-- case mix. It is stored with the risk model and reused with it, so that a threshold h derived from it does not change
-- between runs.
with kept as (
    select baseline_id, indicator, model_id, risk, stored_case_mix.cases
    from stored_case_mix
    inner join design_periods using (indicator, model_id)
    where reused
),

risks as (
    select baseline_id, risk, slice_risks.cases
    from slice_risks
    inner join slices using (slice_id)
    inner join design_periods using (baseline_id)
    where purpose = 'score' and (in_baseline or not from_baseline)

    union all

    select baseline_id, risk, cases from renewal_scores
)

select * from kept

union all

select baseline_id, indicator, model_id, risk, sum(risks.cases)::bigint as cases
from risks
inner join design_periods using (baseline_id)
anti join kept using (baseline_id)
anti join variations using (indicator)
group by all
