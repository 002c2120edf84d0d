-- The baseline of each chart by group as one row of counts, at its risk as the whole unit's past moves it.
select
    baseline_id,
    chart_id,
    -- Cases of this one risk have events with the mean and variance of the real ones.
    least(greatest(1 - mean_variance / mean_risk, 1e-6), 0.999) as single_risk,
    greatest(group_sizes.cases * mean_risk / single_risk, observed) as cases,
    observed as events,
    1 / (1 + (1 - single_risk) / single_risk * exp(-past_log_odds)) as risk
from group_sizes
inner join charts using (chart_id)
inner join unit_baseline_effects using (baseline_id, unit)
where group_sizes.cases is not null and has_past
