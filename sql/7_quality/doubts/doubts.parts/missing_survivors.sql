-- A data caveat: one row per judged period with more events than expected and far fewer cases than usual, because
-- records of deaths often arrive before the rest. The usual number comes from the unit's share of all cases in the
-- baseline. The period must have under two thirds of it, and be four standard deviations short.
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

daily_cases as (
    select indicator, diagnosis_group as counted_group, discharged, count(*) as all_cases
    from scored_cases
    group by indicator, discharged, rollup (diagnosis_group)
    having grouping(diagnosis_group) = 1 or diagnosis_group is not null
),

usual_volumes as (
    select period_id, (sum(all_cases) - cases) * share / nullif(1 - share, 0) as usual_cases
    from judged_periods
    inner join shares using (chart, baseline_id, unit)
    inner join daily_cases using (indicator)
    where gap > 0 and diagnosis_group is not distinct from counted_group and discharged between from_date and to_date
    group by period_id, cases, share
)

select
    period_id,
    'missing_episodes' as doubt,
    format(
        'It has records of only {:,} patients, when about {:,.0f} would be usual. If the other records are missing, '
        || 'and include no {}',
        cases, usual_cases, event_name
    ) as words,
    observed as observed_without,
    expected + (usual_cases - cases) * risk_without_event as expected_without
from usual_volumes
inner join judged_periods using (period_id)
where cases < least(2 / 3 * usual_cases, usual_cases - 4 * sqrt(usual_cases))
