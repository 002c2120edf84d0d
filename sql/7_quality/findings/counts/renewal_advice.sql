-- Writes the advice to renew a baseline, which means to refit it on recent months. Findings of a change across all
-- units give this advice. There is one row per indicator that has complete months since its latest baseline took effect
-- (`advised_from`). `renewal_line` has the line to write in vladdb.toml: the earlier renewal dates, and a new one.
with latest as (
    select
        indicator,
        -- `to_date` ends the period over which units are compared, which leaves out provisional months.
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
