-- Summarises each unit's VLAD (its running total of expected minus observed events) for the published unit_status. One
-- row per indicator and unit with a chart, with its totals, its signals, and its position at the latest case.
with totals as (
    select
        chart_totals.indicator,
        unit,
        -- The totals of the indicator's first baseline, and not of any renewed one.
        coalesce(sum(cases) filter (where in_baseline and not is_renewal), 0)::bigint as baseline_cases,
        coalesce(sum(observed) filter (where in_baseline and not is_renewal), 0)::bigint as baseline_observed,
        coalesce(sum(expected) filter (where in_baseline and not is_renewal), 0)::double as baseline_expected
    from chart_totals
    inner join baselines using (baseline_id)
    group by all
),

charted as (
    select
        chart_id,
        indicator,
        unit,
        all_cases::bigint as cases,
        all_observed::bigint as observed,
        all_expected::double as expected,
        first_case,
        last_case as case_number
    from charts
    inner join segments using (chart_id)
    inner join chart_ends using (chart_id)
    -- Keep the published chart's latest segment: the cases since its last restart. The `all_` totals cover every
    -- segment.
    where is_drawn and is_latest
),

latest as (
    select
        charted.indicator,
        charted.unit,
        vlad,
        discharged as last_discharged,
        -- A limit signals when its CUSUM reaches the threshold h. So these show how near a signal is, and 1 means a
        -- signal.
        max(cusum / h) filter (where direction = 'worse') as nearness_worse,
        max(cusum / h) filter (where direction = 'better') as nearness_better
    from charted
    inner join cusums using (chart_id, case_number)
    -- A series is one chart under one control limit.
    inner join series using (series_id, chart_id)
    inner join curves using (chart_id, case_number)
    group by all
),

signalled as (
    select
        indicator,
        unit,
        -- The direction of the latest signal since the last restart.
        arg_max(direction, (signals.case_number, direction)) filter (where signals.case_number >= first_case)
            as last_direction,
        count_if(direction = 'worse') as worse,
        count_if(direction = 'better') as better,
        max(discharged) as last_signal
    from signals
    inner join charted using (indicator, unit)
    group by all
)

select
    indicator,
    unit,
    name,
    cases,
    observed,
    expected,
    vlad,
    last_discharged,
    coalesce(worse, 0)::bigint as worse_signals,
    coalesce(better, 0)::bigint as better_signals,
    last_signal,
    nearness_worse,
    nearness_better,
    baseline_cases,
    baseline_observed,
    baseline_expected,
    last_direction,
    has_usable_baseline as has_past,
    all_expected_from as expected_from
from latest
inner join charted using (indicator, unit)
inner join totals using (indicator, unit)
inner join units using (indicator, unit)
inner join chart_sources using (chart_id)
left join signalled using (indicator, unit)
