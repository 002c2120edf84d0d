-- One row per charted case. The VLAD is expected minus observed events so far, so it falls with excess events.
select
    case_number + shift as place,
    segment_id,
    case_number,
    episode_id,
    discharged,
    model_id,
    observed,
    expected,
    exact_expected,
    (sum(observed) over so_far)::integer as observed_so_far,
    sum(exact_expected) over so_far as expected_so_far,
    (expected_so_far - observed_so_far)::double as vlad
from monitored_cases
inner join segments using (indicator, unit, segment)
window so_far as (partition by segment_id order by case_number rows unbounded preceding)
