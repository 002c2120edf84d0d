-- Scored cases by unit, diagnosis group and month of discharge. A month in which the baseline ends has a row for each
-- part.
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
