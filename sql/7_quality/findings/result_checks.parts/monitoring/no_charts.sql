-- One finding per monitored indicator that has no chart, because no case falls in the monitored period.
select
    indicator,
    format('There are no charts, because there is no patient to monitor from {}.', strftime(monitor_from, '%-d %B %Y'))
        as message,
    'Check [baseline] and [monitor].' as advice
from defined_indicators
-- An indicator with a `problem` has no results at all, which no_results.sql reports.
where monitored and problem is null and indicator not in (select indicator from chart_status)
