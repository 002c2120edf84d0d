-- One finding if the extract is a tenth smaller, or ends a month sooner, than in the last run. A file may be missing.
with last_run as (
    select rows_read as last_rows, last_discharged as last_end from stored_runs
    order by run_id desc
    limit 1
)

select
    rows_read as affected,
    format(
        'Some records may be missing. There are {:,} up to {}, and last time there were {:,} up to {}.',
        rows_read, strftime(last_discharged, '%-d %B %Y'), last_rows, strftime(last_end, '%-d %B %Y')
    ) as message,
    'Each build needs the whole period.' as advice
from extract_span
cross join last_run
where rows_read < 0.9 * last_rows or covered_to < last_end - 31
