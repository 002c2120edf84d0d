-- Measures how much of a result each possible data problem could account for. A result (`period_id`) is an alert, or a
-- unit's comparison with other units. There is one row per result and problem (`doubt`), with the events after
-- correcting for it. The figures are empty if the problem cannot be quantified. quantified_caveats then decides whether
-- the problem explains the result.
select
    period_id,
    doubt,
    cause, -- This is a sentence on what may have caused the problem.
    words, -- The sentence for readers.
    question,
    -- The columns that end in `_without` are the figures as they would be without the problem.
    observed_without::bigint as corrected_observed,
    expected_without as corrected_expected,
    -- Unless a variance is given, it changes in proportion to the expected events.
    coalesce(variance_without, variance * expected_without / nullif(expected, 0)) as corrected_variance,
    -- The share of `gap`, the uncorrected observed minus expected events, that the correction removes.
    1 - (observed_without - expected_without) / if(gap = 0, 1e-9, gap) as share_of_gap
from doubts
inner join judged_periods using (period_id)
