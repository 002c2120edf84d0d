-- What each run held of its last twelve months. The state keeps it, so that later runs can see how those months grew.
select * from stored_arrivals

union all by name

select run_id, input, month, age, records, events
from input_months
cross join this_run
where age between 0 and 11
