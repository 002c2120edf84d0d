-- One row per unit and baseline: what its past adds to the log odds of its risks, μ + û, and the variance of the error
-- in that. Of the error in μ, û makes up for the share that is its reliability. `wander_variance` is the part that no
-- baseline could remove: how hospitals move from quarter to quarter, and the error in what the others share. A unit
-- that had no cases in the baseline, or was set apart then, has no past.
with found as (
    select baseline_id, indicator, unit as named, baseline_effects.unit as fitted_as
    from cohort_units
    inner join baselines using (indicator)
    left join baseline_effects using (baseline_id, indicator, unit)
)

select
    found.baseline_id,
    found.indicator,
    named as unit,
    mean,
    variance,
    baseline_effects.unit is not null and set_apart is not true as has_past,
    set_apart is true as was_set_apart,
    mean + effect as past_log_odds,
    coalesce(quarter_variance + others_variance, 0) as wander_variance,
    conditional_variance + least(conditional_variance / nullif(variance, 0), 1) ^ 2 * mean_variance + wander_variance
        as past_variance
from found
inner join baseline_effects
    on found.baseline_id = baseline_effects.baseline_id and fitted_as is not distinct from baseline_effects.unit
