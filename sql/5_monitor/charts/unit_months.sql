-- One row per indicator, unit and month of discharge, with its cases and its observed and expected events over all
-- diagnosis groups. If a baseline or the monitored period begins or ends within a month, each part has a row.
select
    * exclude (diagnosis_group) replace (
        sum(cases)::bigint as cases,
        sum(observed)::bigint as observed,
        sum(expected) as expected,
        sum(variance) as variance
    )
from group_months
group by indicator, unit, month, baseline_id, in_baseline, is_monitored
