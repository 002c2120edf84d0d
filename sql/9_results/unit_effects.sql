-- One row per indicator and unit, with its shrunken (empirical Bayes) effect u over the comparison period, where
-- logit(risk) = logit(expected risk) + intercept + u. `robust_excess` is the part of its excess that survives every
-- check.
with surviving as (
    select
        indicator,
        unit,
        any_value(observed - expected) filter (where check_name = 'as_published') as gap,
        greatest(if(gap > 0, min(observed - expected), max(observed - expected)) / nullif(gap, 0), 0) as share_surviving
    from checks_of_units
    group by indicator, unit
)

select
    indicator,
    unit,
    from_date,
    to_date,
    cases,
    observed,
    expected,
    variance,
    reliability,
    probability_worse,
    exp(effect) as odds_ratio,
    exp(effect_lower) as odds_ratio_lower,
    exp(effect_upper) as odds_ratio_upper,
    predicted / nullif(expected, 0) as standardised_ratio,
    predicted_lower / nullif(expected, 0) as standardised_ratio_lower,
    predicted_upper / nullif(expected, 0) as standardised_ratio_upper,
    predicted - expected as excess,
    predicted_lower - expected as excess_lower,
    predicted_upper - expected as excess_upper,
    (indicator, unit) in (select (indicator, unit) from unit_doubts) as check_data_first,
    comparable,
    peer_group,
    compared_with,
    indicator in (select indicator from ranked_indicators) as is_ranked,
    (predicted - expected) * coalesce(share_surviving, 0) + 0 as robust_excess
from compared_units
semi join event_kinds using (indicator)
left join surviving using (indicator, unit)
-- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
where is_own
order by indicator, unit
