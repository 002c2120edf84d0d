-- A unit that was set apart in the baseline has since had five events or more: a third of those expected, and three
-- times its earlier ratio.
-- Needs: baseline.
select
    indicator,
    unit,
    events_since as affected,
    format(
        'It seems to have begun to record {0}: {1:,} in the baseline where {2:,.0f} were expected, and {3:,} '
        || 'since where {4:,.0f} were. Its past is not used.',
        event_name, events_before, expected_before, events_since, expected_since
    ) as message,
    'Ask it when its recording changed.' as advice
from recording_starts
inner join outcome_descriptions using (indicator)
qualify baseline_id = max(baseline_id) over (partition by indicator, unit)
