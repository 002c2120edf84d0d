-- Cases and events by risk pattern and slice of time. A fit on these counts equals the fit on the cases.
select
    indicator,
    slice_from,
    pattern_id,
    any_value(diagnosis_group) as diagnosis_group,
    count(*) as cases,
    sum(observed)::bigint as events,
    min(case_key) as example
from case_patterns
where slice_from is not null
group by indicator, slice_from, pattern_id
