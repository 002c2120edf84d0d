-- One row per unit in the stored state that has since merged into another, with its new name, so that its stored
-- baseline and alerts can follow it. A ward, named "hospital/ward", moves with its hospital.
with stored as (
    select unit from stored_volumes
    union
    select unit from stored_group_baselines
    union
    select unit from stored_baseline_effects
    union
    select unnest([unit, first_unit]) as unit from stored_alerts
)

-- Replace the hospital's part of the name with the hospital that it `merged_into`. The longest matching name wins.
select unit, arg_max(merged_into || substring(unit, length(hospital) + 1), length(hospital)) as merged_unit
from stored
inner join input_mergers on unit = hospital or starts_with(unit, hospital || '/')
group by unit
