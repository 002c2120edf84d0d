-- Pattern counts with their risks, under each model that is applied to them. Sums of `exact_risk` are exact, so that no
-- total depends on the order of the rows or on the number of threads. Risks within 0.05 in log odds are of one
-- `risk_band`.
select
    applied_counts.* exclude (window_id),
    risk_pattern,
    risk,
    risk::decimal(18, 17) as exact_risk,
    (risk * (1 - risk))::decimal(18, 17) as variance,
    round(20 * ln(greatest(risk, 1e-12) / greatest(1 - risk, 1e-12)))::smallint as risk_band
from applied_counts
inner join pattern_risks using (indicator, model_id, pattern_id)
