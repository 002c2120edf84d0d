-- Could an unsteady baseline explain an alert? There is one row per alert (`period_id`) whose unit's results had
-- already moved in the alert's direction during the baseline, with a sentence for readers. On a chart against the
-- unit's own baseline, `expected_without` is the expected events under the baseline's later months alone. On a chart
-- against all units (`compared_with` is empty) the figures stay as they are, and the sentence only says why the alert
-- is not called a change.
-- Empty unless an indicator uses: baseline.
select
    period_id,
    'baseline_moved' as doubt,
    strftime(moved_from, '%B %Y to ') || strftime(baseline_to, '%B %Y') as later_months,
    format(
        if(
            compared_with is null,
            'Its own earlier results were not steady: {0}. So we cannot tell whether this is a further change. Going '
            || 'by the results of the others',
            'We compare it with its own earlier results, but those were not steady: {0}. Going by {1} alone'
        ),
        format(
            'for similar patients, {} were much {} common from {} than before',
            event_name, if(gap > 0, 'more', 'less'), later_months
        ),
        later_months
    ) as words,
    strftime(moved_from, 'What changed around %B %Y, and was every outcome recorded before then?') as question,
    observed as observed_without,
    if(compared_with is null, expected, least(expected * later_factor, judged_periods.cases)) as expected_without
from judged_periods
inner join baseline_effects using (baseline_id, unit)
-- `gap` is the alert's observed minus expected events. `later_factor` is empty for a steady baseline. Otherwise it is
-- the ratio of observed to expected events from `moved_from` on, over that of the whole baseline.
where period = 'alert' and sign(gap) = sign(later_factor - 1)
