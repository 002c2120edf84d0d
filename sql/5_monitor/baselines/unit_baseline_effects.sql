-- One row per unit and baseline, with its baseline effect μ + û, which is added to the log odds of its risks. A unit
-- that had no cases in the baseline, or was not comparable then, has no usable effect (`has_past` is false).
-- Control limits allow for `baseline_error`, the variance of the lasting error in the effect, and for the
-- overdispersion. `past_variance` is the variance of a later quarter around the effect under the multilevel model that
-- fitted it, and serves to estimate the state-wide adjustment. Of the error in μ, û makes up for its reliability.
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
    least(conditional_variance / nullif(variance, 0), 1) ^ 2 * mean_variance as mean_error,
    conditional_variance + mean_error + coalesce(quarter_variance + others_variance, 0) as past_variance,
    effect_error + mean_error as baseline_error,
    adjustment_error,
    multiplicative,
    additive
from found
inner join baseline_effects
    on found.baseline_id = baseline_effects.baseline_id and fitted_as is not distinct from baseline_effects.unit
