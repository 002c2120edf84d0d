-- Each period's totals and Hosmer-Lemeshow statistic. A model loses two degrees of freedom on its own cases.
with sources as (
    select indicator, not is_supplied and not is_published as is_fitted from risk_definitions
)

select
    indicator,
    period,
    refitted,
    sum(cases)::bigint as cases,
    sum(observed)::bigint as events,
    sum(expected order by risk_group) as expected,
    sum((observed - expected) ^ 2 / nullif(expected * (1 - expected / cases), 0) order by risk_group) as hl_statistic,
    greatest(count(*) - if(refitted or (period = 'baseline' and is_fitted), 2, 0), 0)::integer as hl_df
from risk_groups
inner join sources using (indicator)
group by indicator, period, refitted, is_fitted
