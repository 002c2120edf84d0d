-- The totals of each baseline, for each indicator or diagnosis group that is a `chart`. They are of the unit that a
-- period is `compared_with`, or of all units where that is empty: see judged_periods.
select
    indicator as chart,
    baseline_id,
    unit as compared_with,
    sum(cases) as baseline_cases,
    sum(observed) as baseline_observed,
    sum(expected)::double as baseline_expected
from chart_totals
where in_baseline
group by indicator, baseline_id, rollup (unit)
