-- What its unit's past adds to the log odds of each chart, and the variance of the error in that. A chart by group adds
-- its shrunken effect in the group. The more reliable that is, the more it makes up for the errors in the unit's past
-- and in the group's model. `odds_factor` is what the chart multiplies the odds of its risks by.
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
    unit_pasts.past_log_odds + coalesce(group_log_odds, 0) as past_log_odds,
    coalesce(
        own_error + error_left * (unit_pasts.past_variance - wander_variance + model_error) + wander_variance,
        unit_pasts.past_variance
    ) as past_variance,
    coalesce(case when compare = 'own_past' then exp(unit_pasts.past_log_odds + coalesce(group_log_odds, 0)) end, 1)
        as odds_factor
from charts
left join unit_pasts using (baseline_id, unit)
left join in_groups using (cases_of)
