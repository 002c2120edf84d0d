-- Did a unit with an alert already differ from the others in the baseline? These are the counts from which a later step
-- answers that. One row per indicator, baseline, unit and band of similar risks, with its cases, events and mean risk.
-- It covers all units of each indicator that has an alert and whose charts compare a unit with all units.
-- Empty unless an indicator uses: baseline.
with pooled as (
    select
        alerted_groups.indicator,
        base_indicator,
        baseline_id,
        unit,
        count(*) as cases,
        sum(observed)::bigint as events,
        sum(exact_expected)::double / count(*) as risk
    from baseline_cases
    -- A diagnosis group with its own charts counts as an indicator. `code_group` picks its cases from its
    -- `base_indicator`.
    inner join alerted_groups
        on baseline_cases.indicator = base_indicator and diagnosis_group is not distinct from code_group
    where has_baseline and compare = 'all_units'
    group by alerted_groups.indicator, base_indicator, baseline_id, unit, risk_band
)

-- The comparison needs the same columns as compared_counts. Here every case counts, so the `counted_` ones are copies.
select pooled.* exclude (base_indicator), cases as counted_cases, events as counted_events, peer_group
from pooled
left join unit_peers on base_indicator = unit_peers.indicator and pooled.unit = unit_peers.unit
