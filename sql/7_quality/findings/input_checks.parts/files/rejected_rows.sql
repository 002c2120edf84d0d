-- Rows of an input were rejected.
select
    rows_rejected as affected,
    format('{:,} of the {:,} rows of {} were rejected. See rejected_rows.', rows_rejected, rows_read, input) as note
from input_counts
where rows_rejected > 0
