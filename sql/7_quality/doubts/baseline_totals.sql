-- One row per indicator or diagnosis group (`chart`), baseline and unit, with the baseline's cases and events. The
-- checks for data problems use these to see how a correction would move the baseline. The unit is in `compared_with`,
-- which is empty in the row for all units.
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
