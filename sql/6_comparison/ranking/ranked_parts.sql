-- The parts that are added up to rank units by their excess events. One row per unit and indicator in the ranking. An
-- episode can be a case of several indicators, so the `counted_` columns include it under only one of them.
select
    compared_units.*,
    event_kind as event_name,
    unit_type,
    -- The counted excess is shrunk by the same factor as the whole excess, where `predicted` is the shrunken estimate
    -- of the unit's events. With no excess that factor is 0 / 0, so `reliability`, the weight given to the unit's own
    -- data, is used.
    if(abs(observed - expected) > 1e-6, (predicted - expected) / (observed - expected), coalesce(reliability, 1))
    * (counted_observed - counted_expected) as counted_excess,
    coalesce(counted_expected / nullif(expected, 0), 1) as counted_share
from compared_units
inner join ranked_indicators using (indicator)
-- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
where is_own and counted_cases > 0
-- Leave out an indicator in which the unit is not comparable with the others, unless it is comparable in none.
qualify comparable = max(comparable) over (partition by event_kind, unit_type, unit)
