-- The counts from which each unit's trend in observed over expected events is calculated. One row per indicator, unit,
-- month and band of similar risks. A month has separate rows for any days before the comparison period (`is_compared`
-- is false). The counts end with that period, because later records are still arriving and look better than they are.
with pooled as (
    select
        unit_id,
        date_trunc('month', discharged)::date as month,
        discharged >= from_date as is_compared,
        risk_band,
        count(*) as cases,
        sum(observed)::bigint as events,
        sum(exact_expected)::double as expected
    from scored_cases
    inner join compared_periods using (indicator)
    where discharged <= to_date
    group by all
)

select indicator, pooled.*, peer_group, funnel_month
from pooled
inner join numbered_units using (unit_id)
-- `funnel_month` is the last month of the comparison period, if the trend's last rolling year must match that period.
left join funnel_years using (indicator)
left join unit_peers using (indicator, unit)
