-- Alerts against a unit's own past, where that past had already moved the same way: see moved_baselines.
-- Needs: baseline.
select
    period_id,
    'baseline_moved' as doubt,
    format(
        'Within the baseline it had {:,} {} where {:,.0f} were expected before {}, and {:,} where {:,.0f} were from '
        || 'then on. Against those later months alone',
        observed_before, event_name, expected_before, strftime(moved_from, '%Y-%m'), observed_after, expected_after
    ) as words,
    observed as observed_without,
    least(expected * later_factor, cases) as expected_without
from judged_periods
inner join moved_baselines using (baseline_id, unit)
where compared_with is not null and sign(gap) = sign(z)
