-- Makes a unit's trend end at its figure in the funnel plot, where that is possible. One row per indicator whose
-- comparison period (the funnel's months) is a year, or as much of a year as has been monitored. The trend's rolling
-- year that ends in `funnel_month` then starts on `funnel_from`, so that the two cover exactly the same days.
select indicator, date_trunc('month', to_date)::date as funnel_month, from_date as funnel_from
from compared_periods
inner join monitor_definitions using (indicator)
where comparison_months >= 12 and from_date >= date_trunc('month', to_date) - interval 11 months
