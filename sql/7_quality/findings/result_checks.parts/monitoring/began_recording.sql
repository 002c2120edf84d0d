-- One finding per unit that seems to have begun recording events that it used to leave out. It was not comparable in
-- the baseline for having almost no events. It has since had at least five, a third of those expected, and three times
-- its earlier observed/expected ratio.
-- Empty unless an indicator uses: baseline.
select
    indicator,
    unit,
    events_since as affected,
    format(
        'It seems to have begun to record {0} that it used to leave out. At first it recorded {1:,}, against {2:,.0f} '
        || 'expected. Since then it has recorded {3:,}, against {4:,.0f} expected. Its earlier results are not used.',
        event_name, events_before, expected_before, events_since, expected_since
    ) as message,
    'Ask it when its recording changed.' as advice
from recording_starts -- This earlier step applies the thresholds above.
inner join outcome_descriptions using (indicator)
-- If the baseline has been renewed, report only the latest one after which this happened.
qualify baseline_id = max(baseline_id) over (partition by indicator, unit)
