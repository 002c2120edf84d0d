-- Each curve's AUC, and its change from the last model without units. Both curves rank the same cases, so DeLong's
-- interval for the change comes from the differences between each case's two placements.
with placed as (
    select
        indicator,
        curve,
        cell,
        counts.events,
        counts.cases - counts.events as others,
        event_placement,
        other_placement,
        all_events,
        all_others,
        auc
    from profile_risk_counts as counts
    inner join ranked_risks using (indicator, curve, risk)
    inner join areas using (indicator, curve)
),

differences as (
    select
        own.* exclude (event_placement, other_placement, auc),
        own.auc - base.auc as auc_change,
        (own.event_placement - base.event_placement - auc_change) ^ 2 as event_square,
        (own.other_placement - base.other_placement - auc_change) ^ 2 as other_square
    from placed as own
    inner join profile_curves using (indicator, curve)
    inner join placed as base
        on own.indicator = base.indicator and own.cell = base.cell and reference_curve = base.curve
    where own.curve <> base.curve
),

changes as (
    select
        indicator,
        curve,
        auc_change,
        1.959963984540054 * sqrt(
            sum((events * event_square)::decimal(38, 24))::double / nullif(all_events * (all_events - 1), 0)
            + sum((others * other_square)::decimal(38, 24))::double / nullif(all_others * (all_others - 1), 0)
        ) as margin
    from differences
    group by indicator, curve, auc_change, all_events, all_others
)

select
    indicator,
    model,
    unit_type,
    auc,
    auc_lower,
    auc_upper,
    auc_change,
    auc_change - margin as auc_change_lower,
    auc_change + margin as auc_change_upper
from profile_curves
inner join areas using (indicator, curve)
left join changes using (indicator, curve)
order by indicator asc, model asc, depth asc nulls first
