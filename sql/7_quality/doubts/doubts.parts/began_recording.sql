-- Periods of a unit whose recording of events seems to have changed since the baseline. This cannot be sized.
-- Needs: baseline.
select
    period_id,
    'began_recording' as doubt,
    format(
        'It recorded {:,} {} in the baseline where {:,.0f} were expected, so its recording may have changed, '
        || 'not its care',
        events_before, event_name, expected_before
    ) as words
from judged_periods
inner join recording_starts using (baseline_id, unit)
