-- The stored alerts, with those of a hospital that has merged into another, and of its wards, under their new unit.
-- If the unit that an alert began under has cases again, the merger was undone, and the alert goes back.
with unmerged as (
    select
        stored_alerts.* replace (
            coalesce(units.unit, stored_alerts.unit) as unit, coalesce(first_unit, stored_alerts.unit) as first_unit
        )
    from stored_alerts
    left join units on stored_alerts.indicator = units.indicator and first_unit = units.unit
)

select
    unmerged.* replace (
        coalesce(merged_unit, unmerged.unit) as unit, coalesce(units.name, merged_unit, unmerged.name) as name
    ),
    -- Read from the published name, since the indicator may have left vladdb.toml.
    split_part(unmerged.indicator, '/', 1) as base_indicator
from unmerged
left join merged_units using (unit)
left join units on unmerged.indicator = units.indicator and coalesce(merged_unit, unmerged.unit) = units.unit
