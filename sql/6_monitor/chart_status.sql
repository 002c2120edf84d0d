-- One row per chart, as it stands now. Silence is no reassurance where even the worst outcomes could not have
-- signalled.
with totals as (
    select
        indicator,
        unit,
        coalesce(sum(cases) filter (where in_baseline), 0)::bigint as baseline_cases,
        coalesce(sum(observed) filter (where in_baseline), 0)::bigint as baseline_observed,
        coalesce(sum(expected) filter (where in_baseline), 0)::double as baseline_expected
    from chart_totals
    group by all
),

charted as (
    select
        indicator,
        unit,
        sum(cases)::bigint as cases,
        sum(observed_so_far)::bigint as observed,
        sum(expected_so_far)::double as expected
    from segments
    inner join curves on last_case + shift = place
    group by all
),

latest_series as (
    select series_id, indicator, unit, direction, h, last_place as place
    from series
    qualify segment_id = max(segment_id) over (partition by indicator, unit)
),

latest as (
    select
        indicator,
        unit,
        vlad,
        discharged as last_discharged,
        max(cusum / h) filter (where direction = 'worse') as nearness_worse,
        max(cusum / h) filter (where direction = 'better') as nearness_better
    from latest_series
    inner join cusums using (series_id, place)
    inner join curves using (place)
    group by all
),

restarts as (
    select indicator, unit, max(last_case - cases) as cases_before from segments
    group by all
),

signalled as (
    select
        indicator,
        unit,
        arg_max(direction, (case_number, direction)) filter (where case_number > cases_before) as last_direction,
        count_if(direction = 'worse') as worse,
        count_if(direction = 'better') as better,
        max(discharged) as last_signal
    from signals
    inner join restarts using (indicator, unit)
    group by all
),

sensitive as (
    select
        indicator,
        unit,
        coalesce(bool_or(could_signal) filter (where direction = 'worse'), bool_or(could_signal)) as could_signal
    from unit_limits
    group by all
)

select
    indicator,
    unit,
    name,
    coalesce(last_direction, if(could_signal, 'no signal', 'too few cases to tell')) as status,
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
    last_direction
from latest
inner join charted using (indicator, unit)
inner join totals using (indicator, unit)
inner join sensitive using (indicator, unit)
inner join units using (indicator, unit)
left join signalled using (indicator, unit)
