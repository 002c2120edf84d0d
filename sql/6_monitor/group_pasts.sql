-- Each chart by group with its own past: the whole unit's, and on top of that its shrunken effect in this group. The
-- more reliable that effect is, the more it makes up for the errors in the unit's past and in the group's model.
with newcomers as (
    select indicator as base_indicator, mean as group_mean, variance as between_groups from group_effects
    where unit is null
),

with_a_past as (
    select indicator as base_indicator, unit as chart, effect as group_effect, conditional_variance from group_effects
),

charts as (
    select *, to_json([indicator, unit])::varchar as chart from group_charts
),

joined as (
    select
        *,
        coalesce(conditional_variance, between_groups, 0) as own_error,
        coalesce(own_error / nullif(between_groups, 0), 1) ^ 2 as error_left
    from charts
    left join newcomers using (base_indicator)
    left join with_a_past using (base_indicator, chart)
)

select
    joined.indicator,
    base_indicator,
    joined.unit,
    cases is not null as in_baseline,
    charted_cases,
    cases_per_month,
    risk,
    worth,
    head_start,
    compare,
    mean,
    variance,
    has_baseline and has_past is true as has_past,
    has_baseline and shift is not null as has_pattern,
    effect + coalesce(group_effect, 0) as effect,
    own_error + error_left * effect_variance as effect_variance,
    shift + coalesce(group_mean, 0) + coalesce(group_effect, 0) as shift,
    own_error + error_left * (shift_variance + coalesce(1 / greatest(group_variance, 1), 1)) as shift_variance
from joined
inner join chart_definitions using (indicator, base_indicator)
left join unit_pasts on base_indicator = unit_pasts.indicator and joined.unit = unit_pasts.unit
