-- A restart names no unit with cases.
select distinct
    format('A restart is set for "{}", which is no unit with cases, so it restarts nothing.', unit) as message,
    unit as subject,
    'Check its identifier in monitor.restart.' as advice
from restarts
anti join cohort_units using (unit)
where unit is not null
