-- How far each unit's log odds of the event differed from the risk model's in the baseline (the reference period), and
-- how uncertain that is. Charts use it to compare a unit with its own earlier results. One row per baseline and unit. A
-- unit that had no cases then, or too few events to be comparable (`set_apart`), has no usable baseline.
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
    -- `mean` and `variance` describe all units' log odds, and `effect` is this unit's shrunken difference from the
    -- mean.
    mean + effect as baseline_log_odds,
    -- The error in `mean` has the variance `mean_variance`. A precise `effect` (one with a small
    -- `conditional_variance`) makes up for most of that error, and this is the variance that remains.
    least(conditional_variance / nullif(variance, 0), 1) ^ 2 * mean_variance as mean_error,
    -- The variance of the unit's log odds in a later quarter, which is used to estimate changes that all units share.
    conditional_variance + mean_error + coalesce(quarter_variance + others_variance, 0) as predictive_variance,
    -- The variance of the error in `baseline_log_odds`. It widens the control limits, as do the last three columns: the
    -- error in the allowance for shared changes, and two measures of variation between quarters (see baseline_errors).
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
