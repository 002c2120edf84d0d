-- One row per name under which charts are published, with its monitoring settings and dates. That is each indicator,
-- and each diagnosis group that has charts of its own. A group takes the settings of its `base_indicator`.
with charted as (
    select indicator, indicator as base_indicator, null as diagnosis_group from monitor_definitions
    union all
    select indicator, base_indicator, diagnosis_group from group_indicators
)

select charted.*, settings.* exclude (indicator), dates.* exclude (indicator)
from charted
inner join monitor_definitions as settings on base_indicator = settings.indicator
inner join indicator_dates as dates on base_indicator = dates.indicator
