-- One row per indicator, unit, diagnosis group and month of discharge, with its cases and its observed and expected
-- events. Later steps add up these totals instead of reading every case. If a baseline or the monitored period begins
-- or ends within a month, each part has a row.
select
    indicator,
    unit,
    diagnosis_group,
    date_trunc('month', discharged)::date as month,
    baseline_id,
    in_baseline,
    is_monitored,
    count(*) as cases,
    sum(observed)::bigint as observed,
    sum(exact_expected) as expected,
    sum(variance) as variance
from scored_cases
group by all
