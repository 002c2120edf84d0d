-- An audit: one row per input or indicator whose rows went missing or were counted twice, which stops the build.
with flows as (
    select indicator, arg_max(remaining, step) as remaining
    from cohort_flow
    group by indicator
)

select
    format(
        'The rows of {} do not add up: {} read, {} used, {} excluded and {} rejected. Please report this fault.',
        input, rows_read, rows_used, rows_excluded, rows_rejected
    ) as problem
from row_counts
where rows_read <> rows_used + rows_excluded + rows_rejected or rows_excluded < 0

union all

select
    format(
        'The rules of {} leave {} episodes, but it has {} cases. Please report this fault.', indicator, remaining, cases
    ) as problem
from flows
inner join defined_indicators using (indicator)
where remaining <> cases
