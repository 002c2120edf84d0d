-- Periods with too many events and far fewer cases than the unit's baseline share of all cases would give it: under two
-- thirds, and four standard deviations short. Records of deaths often arrive, or are coded, before the others.
with shares as (
    select
        indicator as chart,
        baseline_id,
        unit,
        sum(cases) / sum(sum(cases)) over (partition by indicator, baseline_id) as share
    from chart_totals
    where in_baseline and not is_monitored
    group by indicator, baseline_id, unit
),

days as (
    select indicator, diagnosis_group as counted_group, discharged, count(*) as all_cases
    from scored_cases
    group by indicator, discharged, rollup (diagnosis_group)
    having grouping(diagnosis_group) = 1 or diagnosis_group is not null
),

usual as (
    select period_id, (sum(all_cases) - cases) * share / nullif(1 - share, 0) as usual_cases
    from judged_periods
    inner join shares using (chart, baseline_id, unit)
    inner join days using (indicator)
    where gap > 0 and diagnosis_group is not distinct from counted_group and discharged between from_date and to_date
    group by period_id, cases, share
)

select
    period_id,
    'missing_episodes' as doubt,
    format(
        'It had {:,} cases where {:,.0f} would be usual. If the rest are missing, and had no event', cases, usual_cases
    ) as words,
    observed as observed_without,
    expected + (usual_cases - cases) * risk_without_event as expected_without
from usual
inner join judged_periods using (period_id)
where cases < least(2 / 3 * usual_cases, usual_cases - 4 * sqrt(usual_cases))
