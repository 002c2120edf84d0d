-- One row per alert found in this run, before it is matched to a stored alert and given a lasting id. An alert is a
-- group of signals whose review windows (the runs of cases that led to them) overlap. The row has the totals of that
-- combined window, and of the unit's cases since.
with totals as (
    select
        found_id,
        count(*)::integer as cases,
        sum(observed)::integer as observed,
        sum(exact_expected)::double as expected
    from found_episodes
    group by found_id
)

select
    signal_groups.*,
    totals.* exclude (found_id),
    -- The `_so_far` totals run to the window's last case (`to_case`). `all_cases` and the `_onwards` totals run to the
    -- unit's latest case, so the differences are what has happened since the alert.
    all_cases - to_case as cases_since,
    (observed_onwards - observed_so_far)::integer as observed_since,
    (expected_onwards - expected_so_far)::double as expected_since
from signal_groups
inner join totals using (found_id)
inner join chart_ends using (chart_id)
inner join chart_cases on signal_groups.chart_id = chart_cases.chart_id and to_case = case_number
