-- One row per unit and indicator that counts in its ranking. `counted_excess` is observed minus expected events in the
-- cases that count under this indicator, shrunk by the same factor as the unit's whole excess in it. An indicator in
-- which the unit is not comparable is left out, unless the unit is comparable in none.
select
    compared_units.*,
    event_kind as event_name,
    unit_type,
    if(abs(observed - expected) > 1e-6, (predicted - expected) / (observed - expected), coalesce(reliability, 1))
    * (counted_observed - counted_expected) as counted_excess,
    coalesce(counted_expected / nullif(expected, 0), 1) as counted_share
from compared_units
inner join ranked_indicators using (indicator)
-- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
where is_own and counted_cases > 0
qualify comparable = max(comparable) over (partition by event_kind, unit_type, unit)
