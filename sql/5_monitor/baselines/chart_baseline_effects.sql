-- One row per chart, with the baseline effect that it applies. Where a unit is compared with its own baseline, the odds
-- of each case's risk are multiplied by `odds_factor`; otherwise that is 1. `baseline_error` is the variance of the
-- lasting error in the resulting log odds. `has_past` says whether the unit has a usable baseline effect.
-- A diagnosis group's chart adds the unit's shrunken effect in that group. The more reliable that effect is, the more
-- it corrects the errors in the unit's overall effect and in the group's risk model.
with group_priors as (
    select baseline_id, mean as group_mean, variance as between_groups from group_effects
    where chart_id is null
),

in_groups as (
    select
        chart_id as cases_of,
        coalesce(group_mean, 0) + coalesce(effect, 0) as group_log_odds,
        coalesce(conditional_variance, between_groups, 0) as own_error,
        coalesce(own_error / nullif(between_groups, 0), 1) ^ 2 as share_not_corrected,
        coalesce(1 / greatest(group_variance, 1), 1) as model_error
    from group_sizes
    inner join charts using (chart_id)
    left join group_priors using (baseline_id)
    left join group_effects using (chart_id)
)

select
    chart_id,
    has_baseline and has_past is true as has_past,
    coalesce(
        own_error + share_not_corrected * (unit_baseline_effects.baseline_error + model_error),
        unit_baseline_effects.baseline_error
    ) + adjustment_error as baseline_error,
    coalesce(case when compare = 'own_past' then exp(past_log_odds + coalesce(group_log_odds, 0)) end, 1)
        as odds_factor
from charts
left join unit_baseline_effects using (baseline_id, unit)
left join in_groups using (cases_of)
