-- The line that would renew each fixed baseline on its latest settled months.
with latest as (
    select
        indicator,
        date_trunc('month', to_date + 1)::date as next_renewal,
        coalesce(list(renewed_on order by renewed_on) filter (where renewed_on is not null), []) as renewed
    from compared_periods
    inner join period_definitions using (indicator)
    left join renewals using (indicator)
    where baseline_to + 1 < next_renewal
    group by indicator, to_date
)

select
    indicator,
    format(
        'If it lasts, and is no fault in the data, renew the baseline. Under its [baseline], write: renew = [{}]',
        array_to_string(list_sort(list_distinct(renewed || [next_renewal])), ', ')
    ) as advice
from latest
