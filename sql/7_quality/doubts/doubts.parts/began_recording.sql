-- A data caveat: one row per judged period of a unit that recorded almost no events in the baseline, and has recorded
-- many more since. It cannot be quantified.
-- Needs: baseline.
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
