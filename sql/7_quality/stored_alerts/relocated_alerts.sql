-- The stored alerts, with those of a hospital that has merged into another, and of its wards, under their new unit.
-- If the unit that an alert began under has cases again, the merger was undone, and the alert goes back.
with based as (
    -- Read from the published name, since the indicator may have left vladdb.toml.
    select *, split_part(indicator, '/', 1) as base_indicator from stored_alerts
),

unmerged as (
    select based.* replace (coalesce(units.unit, based.unit) as unit, coalesce(first_unit, based.unit) as first_unit)
    from based
    left join cohort_units as units on base_indicator = units.indicator and first_unit = units.unit
)

select
    unmerged.* replace (
        coalesce(merged_unit, unmerged.unit) as unit, coalesce(units.name, merged_unit, unmerged.name) as name
    )
from unmerged
left join merged_units using (unit)
left join cohort_units as units
    on base_indicator = units.indicator and coalesce(merged_unit, unmerged.unit) = units.unit
