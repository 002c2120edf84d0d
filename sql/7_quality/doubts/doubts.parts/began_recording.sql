-- Could a unit only have begun to record its events? There is one row per result that is checked for data problems (an
-- alert's cases, or a unit's months in the comparison between units) at a unit that recorded almost no events in the
-- baseline, and has recorded many more since. The row has a sentence for readers. No corrected figures can be given, so
-- the problem counts as explaining the result.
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
