-- One row per row of fitted_baseline_effects, with what its control limits must allow for. `effect_error` is the
-- variance of the error in the unit's baseline effect, given the overdispersion. `adjustment_error` is that of the
-- lasting error in the state-wide adjustment: chance in the other units' baselines, and their own variation between
-- quarters, which only many units average away.
with quarters as (
    select
        baseline_id,
        unit,
        count(distinct quarter) as quarters,
        -- This is the sum of E(1 - E), once the baseline effect has moved each risk.
        sum((
            baseline_quarters.cases * risk * (1 - risk) * exp(mean + effect) / (1 + risk * (exp(mean + effect) - 1)) ^ 2
        )::decimal(38, 12))::double as information
    from baseline_quarters
    inner join fitted_baseline_effects using (baseline_id, unit)
    group by all
),

with_others as (
    select
        fitted_baseline_effects.*,
        quarters,
        information,
        count(information) over all_units as units,
        sum(information::decimal(38, 12)) over all_units::double - coalesce(information, 0) as others,
        sum((information ^ 2)::decimal(38, 12)) over all_units::double - coalesce(information ^ 2, 0) as others_squared
    from fitted_baseline_effects
    left join quarters using (baseline_id, unit)
    window all_units as (partition by baseline_id)
)

select
    with_others.* exclude (quarters, information, units, others, others_squared),
    coalesce(multiplicative, 1) as multiplicative,
    coalesce(additive, 0) as additive,
    -- With a correlation of 0.5 between successive quarters, this share of σ² is left in the baseline's mean.
    (3 - 4 * (1 - 0.5 ^ quarters) / quarters) / quarters as share_left,
    -- Effects are shrunk as if units differed by a standard deviation of at least 0.5.
    coalesce(
        1 / (information / (multiplicative + additive * share_left * information) + 1 / greatest(variance, 0.25)),
        conditional_variance
    ) as effect_error,
    if(units >= 5 and others > 0, multiplicative / others + additive * others_squared / others ^ 2, 0)
        as adjustment_error
from with_others
left join fitted_overdispersion using (baseline_id)
