-- One row per chart. `odds_factor` is what its unit's baseline effect multiplies the odds of its risks by, and
-- `baseline_error` is the variance of the lasting error in those log odds. A diagnosis group's chart adds the unit's
-- shrunken effect in that group. The more reliable that is, the more it makes up for the errors in the unit's effect
-- and in the group's model.
with newcomers as (
    select baseline_id, mean as group_mean, variance as between_groups from group_effects
    where chart_id is null
),

in_groups as (
    select
        chart_id as cases_of,
        coalesce(group_mean, 0) + coalesce(effect, 0) as group_log_odds,
        coalesce(conditional_variance, between_groups, 0) as own_error,
        coalesce(own_error / nullif(between_groups, 0), 1) ^ 2 as error_left,
        coalesce(1 / greatest(group_variance, 1), 1) as model_error
    from group_sizes
    inner join charts using (chart_id)
    left join newcomers using (baseline_id)
    left join group_effects using (chart_id)
)

select
    chart_id,
    has_baseline and has_past is true as has_past,
    coalesce(
        own_error + error_left * (unit_baseline_effects.baseline_error + model_error),
        unit_baseline_effects.baseline_error
    ) + adjustment_error as baseline_error,
    coalesce(case when compare = 'own_past' then exp(past_log_odds + coalesce(group_log_odds, 0)) end, 1)
        as odds_factor
from charts
left join unit_baseline_effects using (baseline_id, unit)
left join in_groups using (cases_of)
