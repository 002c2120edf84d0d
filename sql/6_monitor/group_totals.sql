-- Scored cases by unit and diagnosis group, in the baseline and in the monitored period.
select
    indicator,
    unit,
    diagnosis_group,
    in_baseline,
    is_monitored,
    count(*) as cases,
    sum(observed)::bigint as observed,
    sum(exact_expected) as expected,
    sum((expected * (1 - expected))::decimal(18, 17)) as variance
from scored_cases
where diagnosis_group is not null
group by all
