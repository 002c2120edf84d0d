-- Candidates discharged in neither a baseline nor the monitored period. With rolling models, the months between the
-- two are kept too, since later models are fitted on them.
-- Source: this project.
with renewed as (
    select indicator, min(baseline_from) as renewed_from from baselines
    where is_renewal
    group by indicator
),

spans as (
    select *, least(if(rolling_months is null, monitor_from, baseline_to), renewed_from) as later_from
    from indicator_dates
    left join renewed using (indicator)
)

select spans.indicator, 'discharged outside the period' as rule, case_key
from spans
left join candidates
    on
        spans.indicator = candidates.indicator
        and discharged not between baseline_from and baseline_to
        and discharged not between later_from and monitor_to
