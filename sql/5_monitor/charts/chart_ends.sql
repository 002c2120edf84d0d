-- Running totals up to a unit's latest case, from which later steps report its whole record and what has happened since
-- an alert. One row per chart. A unit starts a new chart whenever the baseline is renewed. The `all_` columns add up
-- all its charts for the indicator, and the `_onwards` columns add up this chart and later ones.
with ends as (
    -- A segment is a run of cases between restarts. It holds the chart's running totals, so the largest are the final
    -- ones.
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
