-- The periods over which each indicator's fit is reported. A sensitivity check has none.
with later as (
    select * from indicator_dates
    anti join variations using (indicator)
    where has_baseline and monitor_to > baseline_to
),

years as (
    select *, unnest(range(date_sub('year', baseline_to + 1, monitor_to)::integer + 1))::integer as passed
    from later
)

select indicator, 'baseline' as period, baseline_from as period_from, baseline_to as period_to
from indicator_dates
anti join variations using (indicator)

union all

select
    indicator,
    'year_' || (passed + 1) as period,
    (baseline_to + 1 + to_years(passed))::date as period_from,
    least((baseline_to + 1 + to_years(passed + 1))::date - 1, monitor_to) as period_to
from years

union all

select indicator, 'monitored' as period, monitor_from as period_from, monitor_to as period_to
from later

union all

select indicator, 'overall' as period, least(baseline_from, monitor_from) as period_from, monitor_to as period_to
from later
