-- The part of baseline_cases that is of renewed baselines.
-- Kept as: a view.
-- Empty unless an indicator uses: baseline.renew.
select
    baseline_id,
    indicator,
    case_key,
    unit,
    diagnosis_group,
    discharged,
    observed,
    transfer_out,
    exact_risk as exact_expected,
    variance,
    risk_band
from case_patterns
inner join renewal_scores using (slice_id, pattern_id)
inner join numbered_units using (indicator, unit_id)
