-- The counts to which a unit's baseline effect in one diagnosis group is fitted: how its results in that group differed
-- from its results overall. One row per diagnosis group's chart, with its baseline cases, events and risk. `risk`
-- already includes the unit's overall effect, so the fit finds only what is special to the group.
select
    baseline_id,
    chart_id,
    -- The real cases are replaced by a number of `cases` that all have this risk, chosen so that their events have the
    -- same mean and variance. `mean_variance` is the real cases' mean of risk × (1 - risk).
    least(greatest(1 - mean_variance / mean_risk, 1e-6), 0.999) as single_risk,
    greatest(group_sizes.cases * mean_risk / single_risk, observed) as cases,
    observed as events,
    -- `baseline_log_odds` is the unit's overall baseline effect: how far its log odds differed from the risk model's.
    1 / (1 + (1 - single_risk) / single_risk * exp(-baseline_log_odds)) as risk
from group_sizes
inner join charts using (chart_id)
inner join unit_baseline_effects using (baseline_id, unit)
where group_sizes.cases is not null and has_usable_baseline
