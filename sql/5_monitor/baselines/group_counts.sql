-- One row per diagnosis group's chart, with its baseline cases and events, to which the unit's effect in that group is
-- fitted. `risk` already includes the unit's overall baseline effect, so the fit finds only what is special to the
-- group.
select
    baseline_id,
    chart_id,
    -- Cases that all had this risk would give events with the same mean and variance as the real case mix.
    least(greatest(1 - mean_variance / mean_risk, 1e-6), 0.999) as single_risk,
    greatest(group_sizes.cases * mean_risk / single_risk, observed) as cases,
    observed as events,
    -- `baseline_log_odds` is the unit's overall baseline effect: how far its log odds differed from the risk model's.
    1 / (1 + (1 - single_risk) / single_risk * exp(-baseline_log_odds)) as risk
from group_sizes
inner join charts using (chart_id)
inner join unit_baseline_effects using (baseline_id, unit)
where group_sizes.cases is not null and has_usable_baseline
