-- The indicators whose funnel covers a year, or as much of one as has been monitored. It is their trends' last year.
select indicator, date_trunc('month', to_date)::date as funnel_month, from_date as funnel_from
from compared_periods
inner join monitor_definitions using (indicator)
where comparison_months >= 12 and from_date >= date_trunc('month', to_date) - interval 11 months
