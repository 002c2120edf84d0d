-- The area under each ROC curve, with ties as a half, and DeLong's 95% interval.
with scored as (
    select
        *,
        sum(events * (2 * others_below + others)) over (partition by indicator, curve)
        / (2 * all_events * all_others) as auc
    from ranked_risks
    where all_events > 0 and all_others > 0
),

spread as (
    select
        indicator,
        curve,
        auc,
        1.959963984540054 * sqrt(
            sum(events * (event_placement - auc) ^ 2 order by risk) / nullif(all_events * (all_events - 1), 0)
            + sum(others * (other_placement - auc) ^ 2 order by risk) / nullif(all_others * (all_others - 1), 0)
        ) as margin
    from scored
    group by indicator, curve, auc, all_events, all_others
)

select
    indicator,
    curve,
    auc,
    if(margin > auc, 0, auc - margin) as auc_lower,
    if(auc + margin > 1, 1, auc + margin) as auc_upper
from spread
