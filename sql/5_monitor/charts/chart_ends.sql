-- Each chart's totals with those of its unit's later charts, and of all its unit's charts.
with ends as (
    select chart_id, max(last_case) as last_case, max(observed) as observed, max(expected) as expected
    from segments
    group by chart_id
)

select
    chart_id,
    max(last_case) over of_unit as all_cases,
    sum(observed) over of_unit as all_observed,
    sum(expected) over of_unit as all_expected,
    sum(observed) over (of_unit order by chart_id desc) as observed_onwards,
    sum(expected) over (of_unit order by chart_id desc) as expected_onwards
from ends
inner join charts using (chart_id)
window of_unit as (partition by indicator, unit)
