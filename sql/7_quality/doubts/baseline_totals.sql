-- The cases and events of each baseline (the earlier period with which results are compared). The checks for data
-- problems use them to see how a correction would move the baseline. There is one row per indicator or diagnosis group
-- (`chart`), baseline and unit (`compared_with`). A further row, with no unit, has the total of all units.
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
