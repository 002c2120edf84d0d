-- One finding per identifier in `monitor.restart` (the units whose charts start again on a given day) that matches no
-- unit with cases. It is probably misspelt, so the restart has no effect.
select distinct
    format('The chart of "{}" is set to restart, but no patients are recorded under that name.', unit) as message,
    unit as subject,
    'Check its identifier in monitor.restart.' as advice
from restarts
anti join cohort_units using (unit)
where unit is not null
