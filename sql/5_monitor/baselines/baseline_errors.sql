-- A unit's baseline effect (`mean` + `effect`) is how far its log odds differed from the risk model's in the baseline.
-- It is only an estimate, so a chart that compares the unit with its own baseline needs wider control limits. This step
-- adds the variances that widen them. One row per baseline and unit. See equation 9 of docs/methods.md.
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
    -- These two measure overdispersion, which is variation between quarters beyond chance. The variance of a quarter's
    -- log odds is `multiplicative` times the variance that chance gives, plus `additive`.
    coalesce(multiplicative, 1) as multiplicative,
    coalesce(additive, 0) as additive,
    -- Successive quarters are assumed to have a correlation of 0.5, so their mean keeps this share of `additive`.
    (3 - 4 * (1 - 0.5 ^ quarters) / quarters) / quarters as share_left,
    -- The variance of the error in the baseline effect is 1 / (the precision of the unit's data + that of the prior).
    -- The prior is the `variance` between units, but at least 0.5², the least by which real hospitals were seen to
    -- differ.
    coalesce(
        1 / (information / (multiplicative + additive * share_left * information) + 1 / greatest(variance, 0.25)),
        -- A unit that was not in the fit has no information, and takes the variance that the fit gave it.
        conditional_variance
    ) as effect_error,
    -- Charts also allow for changes that all units share (period effects). Those are estimated from the other units,
    -- and inherit the errors in their baselines. This is the variance of that inherited error.
    if(
        -- With under five units no period effects are applied, so they add no error.
        units >= 5 and others_information > 0,
        multiplicative / others_information + additive * others_squares / others_information ^ 2,
        0
    ) as adjustment_error
from with_others
left join fitted_overdispersion using (baseline_id)
