-- Does a unit's excess depend on the risk model? Each sensitivity check calculates its expected events in another way.
-- One row per check, indicator and comparable unit, with its observed and expected events and their variance.
with totals as (
    select
        check_name,
        indicator,
        peer_group,
        unit,
        sum(cases)::bigint as cases,
        sum(observed)::bigint as observed,
        sum(expected order by diagnosis_group) as expected,
        sum(variance order by diagnosis_group) as variance
    from checked_groups
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    where is_own
    group by all
)

select * exclude (peer_group) from totals

union all

select
    -- This check starts from `current_rates`, which refits each diagnosis group's rate. It multiplies the expected
    -- events by the observed over expected events of the units most like this one, which similar_units adds up.
    'similar_hospitals' as check_name,
    indicator,
    unit,
    cases,
    observed,
    least(totals.expected * similar_observed / similar_expected, cases) as expected,
    -- The second term is the Poisson error in the similar units' events.
    totals.variance * similar_observed / similar_expected + similar_observed * (totals.expected / similar_expected) ^ 2
        as variance
from totals
inner join similar_units using (indicator, peer_group, unit)
where check_name = 'current_rates' and similar_observed > 0
