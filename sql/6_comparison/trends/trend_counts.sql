-- One row per unit, month and band of similar risks, with the cases and the observed and expected events from which
-- trends are calculated. They end with the comparison period, because later months are provisional and look better than
-- they are.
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
left join funnel_years using (indicator)
left join unit_peers using (indicator, unit)
