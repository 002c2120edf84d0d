-- Each unit's totals over the monitored period, or over the baseline until there is one.
with begun as (
    select indicator from unit_months
    where is_monitored
)

select
    indicator,
    unit,
    poisson_level,
    overdispersed_level,
    sum(cases)::bigint as cases,
    sum(observed)::bigint as observed,
    sum(expected)::double as expected
from unit_months
inner join monitor_definitions using (indicator)
where is_monitored or indicator not in (select indicator from begun)
group by all
