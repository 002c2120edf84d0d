-- One row per indicator whose fixed baseline could be renewed on its latest complete months, with advice that gives the
-- line to write in vladdb.toml. Findings use it only for months from `advised_from`, when the latest baseline took
-- effect.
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
        'If the change lasts and the data is correct, renew the baseline. Under its [baseline], write: renew = [{}]',
        array_to_string(renewed || [next_renewal], ', ')
    ) as renewal_line
from latest
where advised_from < next_renewal
