-- The extract is a tenth smaller, or ends a month sooner, than in the last run.
with last_run as (
    select rows_read as last_rows, last_discharged as last_end from stored_runs
    order by run_id desc
    limit 1
)

select
    rows_read as affected,
    format(
        'The extract has {:,} rows up to {}, where the last run had {:,} up to {}.',
        rows_read, last_discharged, last_rows, last_end
    ) as message,
    'Each build needs the whole period.' as advice
from extract_span
cross join last_run
where rows_read < 0.9 * last_rows or covered_to < last_end - 31
