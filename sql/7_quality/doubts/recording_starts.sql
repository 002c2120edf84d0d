-- Finds units that seem to have begun recording events only after the baseline. Their rise may be one of record
-- keeping, so later steps flag their results. There is one row per such unit and baseline, with its observed and
-- expected events in the baseline (`_before`) and after it (`_since`).
select
    baseline_id,
    indicator,
    unit,
    sum(observed) filter (where in_baseline)::bigint as events_before,
    sum(expected) filter (where in_baseline)::double as expected_before,
    sum(observed) filter (where not in_baseline)::bigint as events_since,
    sum(expected) filter (where not in_baseline)::double as expected_since
from chart_totals
inner join unit_baseline_effects using (baseline_id, indicator, unit)
-- Keep the units that had too few events in the baseline to be compared with the others.
where was_not_comparable
group by all
-- Since then the unit must have had five events, a third of those expected, and three times its earlier ratio of
-- observed to expected.
having events_since >= greatest(5, expected_since / 3, 3 * expected_since * events_before / expected_before)
