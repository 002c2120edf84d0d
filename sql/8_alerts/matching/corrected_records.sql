-- One row per indicator whose earlier records have been corrected since the last run, with the units concerned. That
-- can move every unit's chart against its own baseline, because the period effect is estimated from all units. Late
-- records are routine in monitored months, so there a correction must change ten events, and a tenth of the unit's.
with corrected as (
    select indicator, unit
    from baseline_effects as present
    inner join stored_baseline_effects as stored using (indicator, model_id, unit_type, unit)
    where present.cases <> stored.cases or present.events <> stored.events

    union

    select indicator, unit
    from compared_months as present
    inner join stored_compared_months as stored using (indicator, unit, month)
    group by indicator, unit
    having abs(sum(present.observed - stored.observed)) >= greatest(10, sum(stored.observed) / 10)
)

select indicator, list(unit order by unit) as corrected_units
from corrected
semi join monitor_definitions on corrected.indicator = monitor_definitions.indicator and compare = 'own_past'
-- A changed setting also changes the counts, and must not be mistaken for a correction.
anti join changed_settings on corrected.indicator = coalesce(changed_settings.indicator, corrected.indicator)
group by indicator
