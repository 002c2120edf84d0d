-- Candidates whose stay is outside the indicator's range, ends included. A stay is the difference between two calendar
-- dates, so a same-day stay is 0.
-- Source: 1-30 days for pneumonia is from Queensland Health 2014. The other built-in ranges are this project's
-- defaults.
select
    cohort_definitions.indicator,
    format('stay outside {}-{} days', cohort.stay_days.lowest, cohort.stay_days.highest) as rule,
    case_key
from cohort_definitions
left join candidates
    on
        cohort_definitions.indicator = candidates.indicator
        and discharged - admitted not between cohort.stay_days.lowest and cohort.stay_days.highest
where cohort.stay_days is not null
