-- One row per diagnosis group, with how its model fits the baseline.
-- Empty unless an indicator uses: risk.by_diagnosis.
with totals as (
    select
        indicator,
        diagnosis_group,
        curve,
        sum(cases)::bigint as cases,
        sum(events)::bigint as events,
        sum(cases * risk::decimal(18, 17))::double as expected
    from group_risk_counts
    group by all
)

select
    indicator,
    diagnosis_group,
    title,
    coalesce(cases, 0) as cases,
    coalesce(events, 0) as events,
    coalesce(expected, 0) as expected,
    auc
from group_titles
left join totals using (indicator, diagnosis_group)
left join areas using (indicator, curve)
order by indicator, diagnosis_group
