-- Each unit's monitored cases by diagnosis group: which diagnoses drive its figure.
select
    indicator,
    unit,
    diagnosis_group,
    sum(cases)::bigint as cases,
    sum(observed)::bigint as observed,
    sum(expected)::double as expected
from group_totals
where is_monitored
group by all
order by indicator, unit, diagnosis_group
