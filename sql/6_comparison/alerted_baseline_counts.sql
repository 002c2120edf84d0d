-- One row per baseline, unit and band of similar risks, with its cases, events and mean risk, for each indicator or
-- diagnosis group that compares a unit with all units and has an alert. Units are compared on these counts to tell
-- whether an alerted unit already differed in the baseline. The columns are those that the comparison takes from
-- compared_counts.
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
    inner join alerted_groups
        on baseline_cases.indicator = base_indicator and diagnosis_group is not distinct from code_group
    where has_baseline and compare = 'all_units'
    group by alerted_groups.indicator, base_indicator, baseline_id, unit, risk_band
)

select pooled.* exclude (base_indicator), cases as counted_cases, events as counted_events, peer_group
from pooled
left join unit_peers on base_indicator = unit_peers.indicator and pooled.unit = unit_peers.unit
