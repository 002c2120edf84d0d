-- One row per unit: what its past adds to the log odds of its risks, μ + û, and the variance of the error in that.
-- Of the error in μ, û makes up for the share that is its reliability.
with newcomers as (
    select indicator, mean, mean_variance, variance from baseline_effects
    where unit is null
),

with_a_past as (
    select indicator, unit, effect, conditional_variance from baseline_effects
)

select
    indicator,
    unit,
    mean,
    variance,
    with_a_past.unit is not null as has_past,
    coalesce(conditional_variance, variance) as effect_variance,
    mean + coalesce(with_a_past.effect, 0) as past_log_odds,
    effect_variance + coalesce(effect_variance / nullif(variance, 0), 1) ^ 2 * mean_variance as past_variance
from cohort_units
inner join newcomers using (indicator)
left join with_a_past using (indicator, unit)
