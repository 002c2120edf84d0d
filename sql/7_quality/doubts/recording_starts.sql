-- One row per unit and baseline after which it seems to have begun recording events. It was not comparable in the
-- baseline, for having almost none. Since then it has had at least five, a third of those expected, and three times its
-- earlier observed/expected ratio. Its rise may then be one of record keeping, so its results are flagged.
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
-- A unit is set apart if it has too few events to be compared with the others.
where was_not_comparable
group by all
having events_since >= greatest(5, expected_since / 3, 3 * expected_since * events_before / expected_before)
