-- Candidates discharged on a day that the indicator leaves out, ends included, such as the months of a pandemic.
-- Source: this project. No built-in indicator has such a rule.
-- Needs: cohort.exclude_dates.
with excluded_dates as (
    select
        indicator,
        generate_subscripts(cohort.exclude_dates, 1) as listed,
        unnest(cohort.exclude_dates, recursive := true)  -- noqa: AL03
    from cohort_definitions
)

select excluded_dates.indicator, format('discharged from {} to {}', lowest, highest) as rule, listed, case_key
from excluded_dates
left join candidates on excluded_dates.indicator = candidates.indicator and discharged between lowest and highest
