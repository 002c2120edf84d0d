-- Could missing records of survivors explain a high result? Records of deaths often arrive before the rest. A result
-- (`period_id`) is an alert, or a unit's comparison with other units. It gets one row if it has more events than
-- expected and far fewer cases than usual. `observed_without` and `expected_without` are its events without the
-- problem: with the missing cases added as survivors.
with shares as (
    -- Each unit's share of all units' cases in the baseline.
    select
        indicator as chart,
        baseline_id,
        unit,
        sum(cases) / sum(sum(cases)) over (partition by indicator, baseline_id) as share
    from chart_totals
    where in_baseline and not is_monitored
    group by indicator, baseline_id, unit
),

-- All units' cases on each day, in each diagnosis group and (with an empty `counted_group`) in the whole indicator.
daily_cases as (
    select indicator, diagnosis_group as counted_group, discharged, count(*) as all_cases
    from scored_cases
    group by indicator, discharged, rollup (diagnosis_group)
    having grouping(diagnosis_group) = 1 or diagnosis_group is not null
),

usual_volumes as (
    -- The cases that this share would give the unit, beside the other units' cases on the same days.
    select period_id, (sum(all_cases) - cases) * share / nullif(1 - share, 0) as usual_cases
    from judged_periods
    inner join shares using (chart, baseline_id, unit)
    inner join daily_cases using (indicator)
    -- `gap` is observed minus expected events.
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
    -- `risk_without_event` is the mean risk of the indicator's survivors.
    expected + (usual_cases - cases) * risk_without_event as expected_without
from usual_volumes
inner join judged_periods using (period_id)
-- The cases must be under two thirds of the usual number, and four standard deviations short of it.
where cases < least(2 / 3 * usual_cases, usual_cases - 4 * sqrt(usual_cases))
