-- Rejected rows, counted by their fault.
select input, column_name, reason, count(*) as row_count, arg_min(value, rejection_id) as example
from rejected_rows
group by all
order by row_count desc, input asc, column_name asc, reason asc
limit 50
