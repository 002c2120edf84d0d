-- Candidates discharged in neither the baseline nor the monitored period. With rolling models, the months between the
-- two are kept too, since later models are fitted on them.
-- Source: this project.
select indicator_dates.indicator, 'discharged outside the period' as rule, case_key
from indicator_dates
left join candidates
    on
        indicator_dates.indicator = candidates.indicator
        and discharged not between baseline_from and baseline_to
        and discharged not between if(rolling_months is null, monitor_from, baseline_to) and monitor_to
