-- One finding per identifier in `monitor.restart` that matches no unit with cases.
select distinct
    format('The chart of "{}" is set to restart, but no patients are recorded under that name.', unit) as message,
    unit as subject,
    'Check its identifier in monitor.restart.' as advice
from restarts
anti join cohort_units using (unit)
where unit is not null
