-- One row per indicator whose comparison period is a year, or as much of a year as has been monitored. The last rolling
-- year of its trend then uses exactly that period, so that the trend ends at the figure in the funnel plot.
select indicator, date_trunc('month', to_date)::date as funnel_month, from_date as funnel_from
from compared_periods
inner join monitor_definitions using (indicator)
where comparison_months >= 12 and from_date >= date_trunc('month', to_date) - interval 11 months
