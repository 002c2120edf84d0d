-- One row per input with rows that could not be used, so that their loss is not overlooked.
select
    rows_rejected as affected,
    format('{:,} of the {:,} rows of {} were rejected. See rejected_rows.', rows_rejected, rows_read, input) as note
from input_counts
where rows_rejected > 0
