-- The risk that each pattern's cases are given in each slice of time. With no baseline, a case is both in the baseline
-- and monitored.
select
    indicator,
    slice_id,
    pattern_id,
    diagnosis_group,
    new_category,
    model_id,
    risk_pattern,
    risk as expected,
    exact_risk as exact_expected,
    variance,
    risk_band,
    baseline_id,
    in_baseline,
    is_monitored
from slice_risks
inner join slices using (indicator, slice_id)
where purpose = 'score'
