-- One row per charted case. The VLAD is expected minus observed events so far in the segment, so it falls with excess
-- events.
-- Kept as: a view.
select
    chart_cases.*,
    case_number = first_case as opens_segment,
    is_latest,
    (expected_so_far - observed_so_far - vlad_before)::double as vlad
from chart_cases
inner join segments using (chart_id, segment)
