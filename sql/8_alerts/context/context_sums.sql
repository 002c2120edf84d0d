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
    unnest([  -- noqa: AL03
        ('coding_depth', sum(cases), sum(codes), sum(codes_squared)),
        ('expected_risk', sum(cases), sum(risk)::double, sum(risk_squared)::double),
        ('age', sum(with_age), sum(years), sum(years_squared)),
        ('transfers_out', sum(with_transfer), sum(transfers), sum(transfers)),
        ('short_stays', sum(with_stay), sum(short_stays), sum(short_stays)),
        ('palliative_codes', sum(in_groups), sum(palliative), sum(palliative)),
        ('symptom_codes', sum(in_groups), sum(symptoms), sum(symptoms))
    ]::struct(measure varchar, n double, total double, squares double)[], recursive := true)
from sides
group by alert_id, side
