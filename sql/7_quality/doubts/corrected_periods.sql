-- One row per judged period and possible data problem, with the observed and expected events that there would be
-- without the problem. They are empty where it cannot be quantified.
select
    period_id,
    doubt,
    words,
    question,
    observed_without::bigint as corrected_observed,
    expected_without as corrected_expected,
    coalesce(variance_without, variance * expected_without / nullif(expected, 0)) as corrected_variance,
    1 - (observed_without - expected_without) / if(gap = 0, 1e-9, gap) as share_of_gap
from doubts
inner join judged_periods using (period_id)
