-- Lists the results that are checked for data problems, all with the same columns, so that each check is written once.
-- A row is either an alert (`period` is 'alert') or a unit's comparison with other units ('compared'). It has the
-- result's dates and its observed and expected events, and `period_id` numbers it.
with mean_risks as (
    select
        chart_totals.indicator as chart,
        -- A check that adds a missing stay gives it the mean risk of the cases with the same outcome. With risks p,
        -- that is Σp² / Σp among events, and Σp(1 - p) / Σ(1 - p) among the rest. `variance` is Σp(1 - p), `expected`
        -- is Σp.
        (1 - sum(variance) / nullif(sum(expected), 0))::double as risk_with_event,
        (sum(variance) / nullif(sum(cases - expected), 0))::double as risk_without_event
    from chart_totals
    inner join baselines using (baseline_id)
    -- A renewed baseline reuses cases that were monitored before, so count those only once.
    where is_monitored or not is_renewal
    group by chart
),

alert_windows as (
    select
        'alert' as period,
        true as against_baseline, -- Whether the expected events are at the baseline's level.
        found_id, -- The alert's number in this run.
        -- `chart` differs from `indicator` only for an alert on one of the indicator's diagnosis groups.
        found_alerts.indicator as chart,
        base_indicator as indicator,
        diagnosis_group,
        unit,
        -- The unit whose own baseline gives the expected events. It is empty if the baseline of all units does.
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
        -- Recalibrated expected events are scaled to the comparison period's own total, not to the baseline.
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
-- Take the baseline that was in force when the result ended.
where to_date between applies_from and applies_to
