-- One row per chart and case, with the VLAD: expected minus observed events so far, which falls with excess events. It
-- starts from zero in each segment, which is a run of cases between restarts.
-- Kept as: a view.
select
    chart_cases.*,
    case_number = first_case as opens_segment,
    is_latest,
    -- `vlad_before` is the total of the chart's earlier segments.
    (expected_so_far - observed_so_far - vlad_before)::double as vlad
from chart_cases
inner join segments using (chart_id, segment)
