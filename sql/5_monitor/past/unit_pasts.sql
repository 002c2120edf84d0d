-- One row per unit: what its past adds to the log odds of its risks, μ + û, and the variance of the error in that. Of the
-- error in μ, û makes up for the share that is its reliability. `wander_variance` is the part that no baseline could
-- remove: how hospitals move from quarter to quarter, and the error in what the others share.
-- A unit that had no cases in the baseline, or was set apart then, has no past.
with newcomers as (
    select indicator, mean, mean_variance, variance, quarter_variance, others_variance as all_others from baseline_effects
    where unit is null
),

in_baseline as (
    select indicator, unit, effect, conditional_variance, others_variance, set_apart from baseline_effects
)

select
    indicator,
    unit,
    mean,
    variance,
    in_baseline.unit is not null and set_apart is not true as has_past,
    set_apart is true as was_set_apart,
    coalesce(conditional_variance, variance) as effect_variance,
    mean + coalesce(effect, 0) as past_log_odds,
    coalesce(quarter_variance + coalesce(others_variance, all_others), 0) as wander_variance,
    effect_variance + coalesce(effect_variance / nullif(variance, 0), 1) ^ 2 * mean_variance + wander_variance
        as past_variance
from cohort_units
inner join newcomers using (indicator)
left join in_baseline using (indicator, unit)
