-- One row per baseline and unit, with its baseline effect, `baseline_log_odds` = μ + û, which is added to the log odds
-- of its cases' risks. μ is the `mean` of all units, and û is this unit's shrunken difference from it. A unit that had
-- no cases in the baseline, or was not comparable then, has no usable effect.
-- Control limits allow for `baseline_error`, the variance of the lasting error in the effect. Period effects are
-- estimated with `predictive_variance`, the variance of a later quarter's log odds around the effect.
with matched_units as (
    select baseline_id, indicator, unit as cohort_unit, baseline_effects.unit as fitted_unit
    from cohort_units
    inner join baselines using (indicator)
    left join baseline_effects using (baseline_id, indicator, unit)
)

select
    matched_units.baseline_id,
    matched_units.indicator,
    cohort_unit as unit,
    mean,
    variance,
    baseline_effects.unit is not null and set_apart is not true as has_usable_baseline,
    set_apart is true as was_not_comparable,
    mean + effect as baseline_log_odds,
    -- The more reliable û is, the more it makes up for the error in μ. This is the variance of the part that remains.
    least(conditional_variance / nullif(variance, 0), 1) ^ 2 * mean_variance as mean_error,
    conditional_variance + mean_error + coalesce(quarter_variance + others_variance, 0) as predictive_variance,
    effect_error + mean_error as baseline_error,
    adjustment_error,
    multiplicative,
    additive
from matched_units
inner join baseline_effects
    on
        matched_units.baseline_id = baseline_effects.baseline_id
        -- A unit with no effect of its own takes the row with no unit, which has the level of all units together.
        and fitted_unit is not distinct from baseline_effects.unit
