-- Each range of days in an indicator's exclude_dates, ends included.
-- Empty unless an indicator uses: cohort.exclude_dates.
select
    indicator,
    generate_subscripts(cohort.exclude_dates, 1) as listed,
    unnest(cohort.exclude_dates, recursive := true)  -- noqa: AL03
from cohort_definitions
