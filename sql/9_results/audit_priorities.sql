-- A ranked unit whose excess is not between 0 and its observed less expected events.
select format('The ranked excess of {} contradicts its counts. Please report this fault.', unit) as problem
from ranked_units
where comparable and (abs(2 * excess - (observed - expected)) <= abs(observed - expected) + 1e-6) is not true
