-- The risk that each pattern's cases are given in each slice of time. With no baseline, a case is both in the baseline
-- and monitored. Risks within 0.05 in log odds are of one `risk_band`.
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
    (risk * (1 - risk))::decimal(18, 17) as variance,
    round(20 * ln(greatest(risk, 1e-12) / greatest(1 - risk, 1e-12)))::smallint as risk_band,
    in_baseline,
    is_monitored
from slice_risks
inner join slices using (indicator, slice_id)
where purpose = 'score'
