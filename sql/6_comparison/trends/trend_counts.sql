-- Cases and events by unit, month and risk, pooled as in compared_counts. They end where the compared months do, since
-- provisional months look better than they are.
with pooled as (
    select
        unit_id,
        date_trunc('month', discharged)::date as month,
        risk_band,
        count(*) as cases,
        sum(observed)::bigint as events,
        sum(exact_expected)::double as expected
    from scored_cases
    inner join compared_periods using (indicator)
    where discharged <= to_date
    group by all
)

select indicator, pooled.*, peer_group
from pooled
inner join numbered_units using (unit_id)
left join unit_peers using (indicator, unit)
