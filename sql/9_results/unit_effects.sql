-- Publishes how each unit compares with the others, with one row per indicator and unit. Its `effect` is its log odds
-- ratio of the event, shrunk towards zero (empirical Bayes) so that small units are not extreme by chance. `predicted`
-- is the number of events that this effect implies, and the `excess` is predicted minus expected.
with surviving as (
    select
        indicator,
        unit,
        any_value(observed - expected) filter (where check_name = 'as_published') as gap,
        -- Each check recalculates observed minus expected (`gap`) in another way, such as with a simpler risk model.
        -- Take the smallest share of the published gap that any check leaves, or 0 if one reverses it.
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
    -- This is true if a possible data problem or a sensitivity check could explain the result.
    (indicator, unit) in (select (indicator, unit) from unit_doubts) as check_data_first,
    comparable,
    peer_group,
    compared_with,
    indicator in (select indicator from ranked_indicators) as is_ranked,
    -- This is the part of the excess that survives every check. Adding 0 turns a negative zero into zero.
    (predicted - expected) * coalesce(share_surviving, 0) + 0 as robust_excess
from compared_units
-- event_kinds lists the indicators that have charts.
semi join event_kinds using (indicator)
left join surviving using (indicator, unit)
-- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
where is_own
order by indicator, unit
