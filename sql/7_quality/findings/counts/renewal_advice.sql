-- The line that would renew each fixed baseline on its latest settled months, unless it has that day or a later one.
-- It is advice only for months from `advised_from`, since which the latest baseline has applied.
with latest as (
    select
        indicator,
        date_trunc('month', to_date + 1)::date as next_renewal,
        coalesce(max(renewed_on), baseline_to + 1) as advised_from,
        coalesce(list(renewed_on order by renewed_on) filter (where renewed_on is not null), []) as renewed
    from compared_periods
    inner join period_definitions using (indicator)
    left join renewals using (indicator)
    group by indicator, to_date, baseline_to
)

select
    indicator,
    date_trunc('month', advised_from) as advised_from,
    format(
        'If it lasts, and is no fault in the data, renew the baseline. Under its [baseline], write: renew = [{}]',
        array_to_string(renewed || [next_renewal], ', ')
    ) as renewal_line
from latest
where advised_from < next_renewal
