-- Alerts of a unit whose past had already moved the same way: see moved_baselines. That is no part of a gap against all
-- units, but it says why such an alert does not have the pattern of a change.
-- Needs: baseline.
select
    period_id,
    'baseline_moved' as doubt,
    format(
        'Within the baseline it had {:,} {} where {:,.0f} were expected before {}, and {:,} where {:,.0f} were from '
        || 'then on. {}',
        observed_before, event_name, expected_before, strftime(moved_from, '%Y-%m'), observed_after, expected_after,
        if(
            compared_with is null,
            'That baseline cannot show a change. Against all hospitals', 'Against the later months alone'
        )
    ) as words,
    observed as observed_without,
    if(compared_with is null, expected, least(expected * later_factor, cases)) as expected_without
from judged_periods
inner join moved_baselines using (baseline_id, unit)
where period = 'alert' and sign(gap) = sign(z)
