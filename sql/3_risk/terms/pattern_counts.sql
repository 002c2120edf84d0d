-- Cases and events by risk pattern and slice of time. A fit on these counts equals the fit on the cases.
with counted as (
    select slice_id, pattern_id, count(*) as cases, sum(observed)::bigint as events, min(case_key) as case_key
    from case_patterns
    group by slice_id, pattern_id
)

select indicator, slice_id, slice_from, pattern_id, diagnosis_group, new_category, cases, events, case_key as example
from counted
inner join slices using (slice_id)
inner join candidates using (indicator, case_key)
left join grouped_codes using (indicator, principal_code)
