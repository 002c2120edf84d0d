-- Does a unit's excess depend on the risk model? One row per comparable unit and sensitivity check, with its observed
-- and expected events under that check. `similar_hospitals` multiplies the expected events of `current_rates` by the
-- pooled observed over expected events of the ten most similar units, and its variance includes the error in that
-- ratio.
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
    'similar_hospitals' as check_name,
    indicator,
    unit,
    cases,
    observed,
    least(totals.expected * similar_observed / similar_expected, cases) as expected,
    totals.variance * similar_observed / similar_expected + similar_observed * (totals.expected / similar_expected) ^ 2
        as variance
from totals
inner join similar_units using (indicator, peer_group, unit)
where check_name = 'current_rates' and similar_observed > 0
