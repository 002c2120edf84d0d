-- Per alert and measure, a count and a total over its window's dates, its unit's past, and all units on those dates.
with all_days as (
    select indicator, discharged, sum(columns(* exclude (indicator, unit, discharged, principal_code)))
    from context_days
    group by all
),

sides as (
    select
        alert_id,
        if(discharged < from_date, 'past', 'window') as side,
        context_days.* exclude (indicator, unit, discharged, principal_code)
    from active_alerts
    inner join context_days using (indicator, unit)
    where discharged <= to_date

    union all

    select alert_id, 'all' as side, all_days.* exclude (indicator, discharged)
    from active_alerts
    inner join all_days using (indicator)
    where discharged between from_date and to_date
)

select
    alert_id,
    side,
    unnest(['coding_depth', 'expected_risk', 'age', 'transfers_out', 'short_stays']) as measure,
    unnest([sum(cases), sum(cases), sum(with_age), sum(with_transfer), sum(with_stay)])::double as n,
    unnest([sum(codes), sum(risk), sum(years), sum(transfers), sum(short_stays)])::double as total,
    unnest([sum(codes_squared), sum(risk_squared), sum(years_squared), sum(transfers), sum(short_stays)])::double
        as squares
from sides
group by alert_id, side
