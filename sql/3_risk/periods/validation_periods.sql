-- The windows on which a model is fitted again to see whether it still holds: to `refit` each later period, and to
-- compare the `years` with the baseline. Only a single fitted model is refitted.
with refitted as (
    select indicator from risk_definitions
    where not is_supplied and not is_published and min_group_events is null
)

select
    indicator,
    period as window_id,
    'refit' as purpose,
    period_from as fitted_from,
    period_to as fitted_to,
    period_from as applied_from,
    period_to as applied_to
from periods
semi join refitted using (indicator)
where period <> 'baseline'

union all

select
    indicator,
    'years' as window_id,
    'years' as purpose,
    baseline_from as fitted_from,
    monitor_to as fitted_to,
    null as applied_from,
    null as applied_to
from indicator_dates
semi join refitted using (indicator)
semi join periods on indicator_dates.indicator = periods.indicator and period = 'year_1'
