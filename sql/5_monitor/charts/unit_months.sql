-- The same, for all of a unit's diagnoses together: see group_months.
select
    * exclude (diagnosis_group) replace (
        sum(cases)::bigint as cases,
        sum(observed)::bigint as observed,
        sum(expected) as expected,
        sum(variance) as variance
    )
from group_months
group by indicator, unit, month, baseline_id, in_baseline, is_monitored
