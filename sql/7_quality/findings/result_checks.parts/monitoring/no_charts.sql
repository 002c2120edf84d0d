-- No case follows the baseline, or falls in the monitored period.
select
    indicator,
    format('No case is charted: none is from {} or later.', monitor_from) as message,
    'Check [baseline] and [monitor].' as advice
from defined_indicators
where monitored and problem is null and indicator not in (select indicator from chart_status)
