-- The baseline of each indicator or diagnosis group that has an alert, pooled as in compared_counts.
-- Needs: baseline.
with alerted as (
    select indicator, base_indicator, diagnosis_group as charted_group from chart_definitions
    semi join found_alerts using (indicator)
    where has_baseline
),

-- A whole indicator's chart takes the cases of each of its diagnosis groups.
charted_groups as (
    select alerted.indicator, base_indicator, diagnosis_group
    from alerted
    left join model_groups on base_indicator = model_groups.indicator
    where (charted_group <> diagnosis_group) is not true
),

pooled as (
    select
        charted_groups.indicator,
        base_indicator,
        unit,
        count(*) as cases,
        sum(observed)::bigint as events,
        sum(exact_expected)::double / count(*) as risk
    from scored_cases
    inner join charted_groups
        on
            scored_cases.indicator = base_indicator
            and scored_cases.diagnosis_group is not distinct from charted_groups.diagnosis_group
    where in_baseline
    group by charted_groups.indicator, base_indicator, unit, risk_band
)

select pooled.* exclude (base_indicator), cases as counted_cases, events as counted_events, peer_group
from pooled
left join unit_peers on base_indicator = unit_peers.indicator and pooled.unit = unit_peers.unit
