-- Keeps alerts from earlier runs with the right unit when hospitals merge, so that they can be matched with this run's.
-- There is one row per stored alert. Alerts of a merged hospital and its wards move to the successor (`merged_unit`).
with stored as (
    -- A diagnosis group is named indicator/group. Split the name, since the indicator may have left vladdb.toml.
    select *, split_part(indicator, '/', 1) as base_indicator from stored_alerts
),

-- If the unit where the alert was raised (`first_unit`) has cases again, the merger was undone and it moves back.
unmerged as (
    select stored.* replace (coalesce(units.unit, stored.unit) as unit, coalesce(first_unit, stored.unit) as first_unit)
    from stored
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
