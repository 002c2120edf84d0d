-- One row per baseline and unit, with its baseline effect (`mean` + `effect`: how far its log odds differed from the
-- risk model's) and the uncertainties that widen its control limits when it is compared with its own baseline.
-- `multiplicative` and `additive` are the overdispersion: how much results vary between quarters beyond chance.
-- `effect_error` is the variance of the error in the unit's baseline effect. `adjustment_error` is the variance of the
-- lasting error in the period effects, which allow for changes at all units. Those are estimated from the other units,
-- and so inherit their baselines' errors. The two are v_b and v_a in equation 9 of docs/methods.md.
with quarters as (
    select
        baseline_id,
        unit,
        count(distinct quarter) as quarters,
        -- The information is the sum of E(1 - E) over cases, where E is a case's risk with the baseline effect applied.
        sum((
            baseline_quarters.cases * risk * (1 - risk) * exp(mean + effect) / (1 + risk * (exp(mean + effect) - 1)) ^ 2
        )::decimal(38, 12))::double as information
    from baseline_quarters
    inner join fitted_baseline_effects using (baseline_id, unit)
    group by all
),

-- Add the sums of the information, and of its square, over all the other units.
with_others as (
    select
        fitted_baseline_effects.*,
        quarters,
        information,
        count(information) over all_units as units,
        sum(information::decimal(38, 12)) over all_units::double - coalesce(information, 0) as others_information,
        sum((information ^ 2)::decimal(38, 12)) over all_units::double - coalesce(information ^ 2, 0) as others_squares
    from fitted_baseline_effects
    left join quarters using (baseline_id, unit)
    window all_units as (partition by baseline_id)
)

select
    with_others.* exclude (quarters, information, units, others_information, others_squares),
    coalesce(multiplicative, 1) as multiplicative,
    coalesce(additive, 0) as additive,
    -- Successive quarters have a correlation of 0.5, so this share of the additive variance remains in their mean.
    (3 - 4 * (1 - 0.5 ^ quarters) / quarters) / quarters as share_left,
    -- Effects are shrunk as if units differed by a standard deviation of at least 0.5.
    coalesce(
        1 / (information / (multiplicative + additive * share_left * information) + 1 / greatest(variance, 0.25)),
        -- A unit that was not in the fit has no information, and takes the variance that the fit gave it.
        conditional_variance
    ) as effect_error,
    if(
        -- With under five units no period effects are applied, so they add no error.
        units >= 5 and others_information > 0,
        multiplicative / others_information + additive * others_squares / others_information ^ 2,
        0
    ) as adjustment_error
from with_others
left join fitted_overdispersion using (baseline_id)
