-- One row per result that is checked for data problems (an alert's cases, or a unit's months in the comparison between
-- units) and possible problem (`doubt`), with the observed and expected events after correcting for it. `share_of_gap`
-- is the share of observed minus expected (`gap`) that the correction removes, from which a later step decides whether
-- the problem explains the result. The figures are empty if the problem cannot be quantified.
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
