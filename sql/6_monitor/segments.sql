-- One row per segment of a chart. `shift` turns its case numbers into places on one line through all the charts,
-- with a gap after each segment, so that the CUSUM's recursion steps by one integer and stops by itself.
with counted as (
    select indicator, unit, segment, count(*) as cases, max(case_number) as last_case
    from monitored_cases
    group by all
)

select
    *,
    (row_number() over in_order)::integer as segment_id,
    (sum(cases + 1) over in_order - last_case)::integer as shift
from counted
window in_order as (order by indicator, unit, segment rows unbounded preceding)
