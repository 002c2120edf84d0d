-- Lets a chart compare a unit with its own baseline, so that a unit which has not changed stays level. One row per
-- chart. The chart multiplies the odds of each case's risk by `odds_factor`, which is how the unit's odds compared with
-- the risk model's in the baseline. For a chart against all units the factor is 1.
-- The factor is only an estimate, so control limits are widened by `baseline_error`, the variance of its error in log
-- odds. A baseline is usable if the unit had cases then, and enough events to be compared.
with group_priors as (
    -- The row of group_effects with no chart holds the mean and variance of all the groups' effects. A group in which
    -- the unit had no baseline cases falls back on these.
    select baseline_id, mean as group_mean, variance as between_groups from group_effects
    where chart_id is null
),

-- A chart of one diagnosis group also adjusts for how the unit did in that group, beyond its overall result.
in_groups as (
    select
        -- `cases_of` names the chart whose cases a chart runs on. Joining on it also gives this row to the unpublished
        -- chart that tests the same cases against the unit's own baseline.
        chart_id as cases_of,
        coalesce(group_mean, 0) + coalesce(effect, 0) as group_log_odds,
        -- The variance of the error in the unit's effect in this group.
        coalesce(conditional_variance, between_groups, 0) as own_error,
        -- A well-measured group effect absorbs errors in the unit's overall effect and in the group's risk model. This
        -- share of their variance remains.
        coalesce(own_error / nullif(between_groups, 0), 1) ^ 2 as share_not_corrected,
        -- The variance of the error in the level of the group's risk model: 1 / Σ risk × (1 - risk) over all units.
        coalesce(1 / greatest(group_variance, 1), 1) as model_error
    from group_sizes
    inner join charts using (chart_id)
    left join group_priors using (baseline_id)
    left join group_effects using (chart_id)
)

select
    chart_id,
    has_baseline and has_usable_baseline is true as has_usable_baseline,
    coalesce(
        -- The first value is for a group's chart, and the second for a whole unit's. `adjustment_error` is the error in
        -- the allowance for changes at all units.
        own_error + share_not_corrected * (unit_baseline_effects.baseline_error + model_error),
        unit_baseline_effects.baseline_error
    ) + adjustment_error as baseline_error,
    -- `own_past` marks a chart against the unit's own baseline, and `baseline_log_odds` is the unit's overall effect.
    coalesce(case when compare = 'own_past' then exp(baseline_log_odds + coalesce(group_log_odds, 0)) end, 1)
        as odds_factor
from charts
left join unit_baseline_effects using (baseline_id, unit)
left join in_groups using (cases_of)
