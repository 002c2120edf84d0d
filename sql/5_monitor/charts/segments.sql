-- One row per segment of a chart: a run of cases between restarts, in which the VLAD starts from zero. `observed` and
-- `expected` are the chart's running totals at the segment's end. `vlad_before` is expected minus observed events in
-- the chart's earlier segments, which is subtracted to restart the curve.
select
    chart_id,
    segment,
    count(*) as cases,
    min(case_number) as first_case,
    max(case_number) as last_case,
    max(observed_so_far) as observed,
    max(expected_so_far) as expected,
    lag(max(expected_so_far) - max(observed_so_far), 1, 0) over (partition by chart_id order by segment) as vlad_before,
    -- Segments are numbered through all of a unit's charts, so this marks the one with the unit's latest cases.
    segment = max(segment) over (partition by indicator, unit) as is_latest
from chart_cases
inner join charts using (chart_id)
group by chart_id, segment, indicator, unit
