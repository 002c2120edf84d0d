-- Could an unsteady baseline explain an alert? There is one row per alert (`period_id`) whose unit's results had
-- already moved in the alert's direction during the baseline, with a sentence for readers. On a chart against the
-- unit's own baseline, `expected_without` is the expected events under the baseline's later months alone. On a chart
-- against all units (`compared_with` is empty) the figures stay as they are, and the sentence only says why the alert
-- is not called a change.
-- Empty unless an indicator uses: baseline.
select
    period_id,
    'baseline_moved' as doubt,
    format(
        'Its earlier results were not steady. Before {} it had {:,} {} against {:,.0f} expected, and from then until '
        || '{} it had {:,} against {:,.0f}. {}',
        strftime(moved_from, '%B %Y'), observed_before, if(observed_before = 1, rtrim(event_name, 's'), event_name),
        expected_before, strftime(baseline_to, '%B %Y'), observed_after, expected_after,
        if(
            compared_with is null,
            'So we cannot tell whether this alert is a change. Compared with the others',
            'Compared with the later of those periods alone'
        )
    ) as words,
    observed as observed_without,
    if(compared_with is null, expected, least(expected * later_factor, cases)) as expected_without
from judged_periods
inner join moved_baselines using (baseline_id, unit)
-- `gap` is the alert's observed minus expected events, and `z` is the standardised move within the baseline.
where period = 'alert' and sign(gap) = sign(z)
