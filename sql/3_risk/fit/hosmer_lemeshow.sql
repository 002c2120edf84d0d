-- Each period's totals and Hosmer-Lemeshow statistic. A model loses two degrees of freedom on its own cases.
select
    indicator,
    period,
    refitted,
    sum(cases)::bigint as cases,
    sum(observed)::bigint as events,
    sum(expected order by risk_group) as expected,
    sum((observed - expected) ^ 2 / nullif(expected * (1 - expected / cases), 0) order by risk_group) as hl_statistic,
    greatest(count(*) - if(refitted or (period = 'baseline' and not (is_supplied or is_published)), 2, 0), 0)::integer
        as hl_df
from risk_groups
inner join risk_definitions using (indicator)
group by indicator, period, refitted, is_supplied, is_published
