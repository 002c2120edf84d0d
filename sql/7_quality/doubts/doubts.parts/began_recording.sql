-- Could a unit only have begun to record its events? The step recording_starts finds the units that recorded almost no
-- events in the baseline, and many more since. Here each of their results (an alert, or a comparison with other units)
-- gets one row, with a sentence for readers. The row has no corrected figures, so a later step takes the problem as
-- explaining the result.
-- Empty unless an indicator uses: baseline.
select
    period_id,
    'began_recording' as doubt,
    format(
        'From {} to {} it recorded {:,} {}, against {:,.0f} expected. What has changed since may be its '
        || 'record keeping rather than its care',
        strftime(baseline_from, '%B %Y'), strftime(baseline_to, '%B %Y'), events_before,
        if(events_before = 1, rtrim(event_name, 's'), event_name), expected_before
    ) as words
from judged_periods
inner join recording_starts using (baseline_id, unit)
