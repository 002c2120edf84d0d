-- The stored alerts, with those of a hospital that has merged into another, and of its wards, under their new unit.
select stored_alerts.* replace (coalesce(input_mergers.merged_into || substring(unit, length(hospital) + 1), unit) as unit)
from stored_alerts
left join input_mergers on unit = hospital or starts_with(unit, hospital || '/')
qualify row_number() over (partition by alert_id order by length(hospital) desc) = 1
