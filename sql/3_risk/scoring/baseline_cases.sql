-- One row per baseline and case of it, with its risk under that baseline's model.
-- Kept as: a view.
select
    baseline_id,
    indicator,
    case_key,
    unit,
    diagnosis_group,
    discharged,
    observed,
    transfer_out,
    exact_expected,
    variance,
    risk_band
from scored_cases
where in_baseline

union all by name

select * from renewed_baseline_risks
