-- One row per result that is checked for data problems: each alert's cases (`period` is 'alert'), and each unit's
-- months in the comparison between units ('compared'). Giving both the same columns lets each file of doubts.parts
-- check both.
-- `gap` is observed minus expected events. `chart` is the published indicator, which differs from `indicator` for a
-- diagnosis group. `compared_with` is the unit whose baseline gives the expected events, or empty for all units.
-- `against_baseline` is false if they are recalibrated to the comparison period. A correction that adds an episode
-- gives it the mean risk of cases with the same outcome: `risk_with_event` or `risk_without_event`.
with mean_risks as (
    select
        chart_totals.indicator as chart,
        -- With risks p, the mean risk is Σp² / Σp among events, and Σp(1 - p) / Σ(1 - p) among the other cases.
        (1 - sum(variance) / nullif(sum(expected), 0))::double as risk_with_event,
        (sum(variance) / nullif(sum(cases - expected), 0))::double as risk_without_event
    from chart_totals
    inner join baselines using (baseline_id)
    where is_monitored or not is_renewal
    group by chart
),

alert_windows as (
    select
        'alert' as period,
        true as against_baseline,
        found_id,
        found_alerts.indicator as chart,
        base_indicator as indicator,
        diagnosis_group,
        unit,
        case when compare = 'own_past' and has_usable_baseline then unit end as compared_with,
        from_date,
        to_date,
        cases,
        observed,
        expected
    from found_alerts
    inner join chart_definitions using (indicator)
    inner join chart_baseline_effects using (chart_id)
),

periods as (
    select * from alert_windows
    union all by name
    select
        'compared' as period,
        not is_recalibrated as against_baseline,
        indicator as chart,
        indicator,
        unit,
        from_date,
        to_date,
        cases,
        observed,
        expected,
        information as variance
    from compared_units
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    where is_own
)

select
    (row_number() over (order by indicator, unit, period, found_id))::integer as period_id,
    periods.*,
    baselines.baseline_id,
    baseline_from,
    baseline_to,
    observed - expected as gap,
    event_name,
    risk_with_event,
    risk_without_event
from periods
inner join baselines using (indicator)
inner join mean_risks using (chart)
inner join outcome_descriptions using (indicator)
where to_date between applies_from and applies_to
