-- This run's alerts, before they have ids: each group of signals, with the totals of its review window and of its
-- chart's cases since.
with totals as (
    select
        found_id,
        count(*)::integer as cases,
        sum(observed)::integer as observed,
        sum(exact_expected)::double as expected
    from found_episodes
    group by found_id
),

chart_ends as (
    select chart_id, max(last_case) as last_case, max(observed) as all_observed, max(expected) as all_expected
    from segments
    group by chart_id
)

select
    signal_groups.*,
    totals.* exclude (found_id),
    last_case - to_case as cases_since,
    all_observed - observed_so_far as observed_since,
    (all_expected - expected_so_far)::double as expected_since
from signal_groups
inner join totals using (found_id)
inner join chart_ends using (chart_id)
inner join chart_cases on signal_groups.chart_id = chart_cases.chart_id and to_case = case_number
