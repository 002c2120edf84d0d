-- Finds corrections to earlier records since the last run, to explain why an alert appeared, moved or was withdrawn.
-- There is one row per indicator, with the list of corrected units. It covers only charts against a unit's own baseline
-- (`own_past`). These allow for the trend at all other units, so one unit's correction can move every unit's chart.
with corrected as (
    select indicator, unit
    -- In the baseline, any change in a unit's cases or events is a correction.
    from baseline_effects as present
    inner join stored_baseline_effects as stored using (indicator, model_id, unit_type, unit)
    where present.cases <> stored.cases or present.events <> stored.events

    union

    select indicator, unit
    from compared_months as present
    inner join stored_compared_months as stored using (indicator, unit, month)
    group by indicator, unit
    -- In later months, late records are routine, so the events must change by at least ten, and by at least a tenth.
    having abs(sum(present.observed - stored.observed)) >= greatest(10, sum(stored.observed) / 10)
)

select indicator, list(unit order by unit) as corrected_units
from corrected
semi join monitor_definitions on corrected.indicator = monitor_definitions.indicator and compare = 'own_past'
-- A changed setting also changes the counts, and must not be mistaken for a correction.
anti join changed_settings on corrected.indicator = coalesce(changed_settings.indicator, corrected.indicator)
group by indicator
