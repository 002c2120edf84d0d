-- Gives alert_context the sums that it needs to compare means: a count, a total and a sum of squares. There is one row
-- per active alert, measure and `side`. The sides are the alert's own run of cases ('window'), the same unit's earlier
-- cases ('earlier'), and the other units' cases on the same dates ('others'). context_days holds the daily totals.
with all_days as (
    select indicator, discharged, sum(columns(* exclude (indicator, unit, discharged, episode_id, principal_code)))
    from context_days
    group by all
),

-- `first_case` and `last_case` are the (discharged, episode_id) pairs at the two ends of the alert's window.
own_days as (
    select alert_id, first_case, last_case, ends.from_date, context_days.*
    from active_alerts
    inner join window_ends as ends using (found_id, indicator, unit)
    inner join context_days using (indicator, unit)
    where discharged <= ends.to_date
),

sides as (
    select
        * exclude (first_case, last_case, from_date, indicator, unit, discharged, episode_id, principal_code),
        if((discharged, episode_id) < first_case, 'earlier', 'window') as side,
        1 as multiplier
    from own_days
    where (discharged, episode_id) <= last_case

    union all by name

    -- The other units' totals are all units' totals, less this unit's, which the next query subtracts.
    select alert_id, all_days.* exclude (indicator, discharged), 'others' as side, 1 as multiplier
    from active_alerts
    inner join all_days using (indicator)
    where discharged between from_date and to_date

    union all by name

    select
        * exclude (first_case, last_case, from_date, indicator, unit, discharged, episode_id, principal_code),
        'others' as side,
        -1 as multiplier
    from own_days
    where discharged >= from_date
),

summed as (
    select alert_id, side, sum(multiplier * columns(* exclude (alert_id, side, multiplier)))
    from sides
    group by alert_id, side
)

select
    alert_id,
    side,
    -- Turn the columns into a row for each measure. For a measure that is 0 or 1, the sum of squares equals the total.
    unnest([  -- noqa: AL03
        ('coding_depth', cases, codes, codes_squared),
        ('expected_risk', cases, risk::double, risk_squared::double),
        ('age', with_age, years, years_squared),
        ('transfers_out', with_transfer, transfers, transfers),
        ('short_stays', with_stay, short_stays, short_stays),
        ('palliative_codes', in_groups, palliative, palliative),
        ('symptom_codes', in_groups, symptoms, symptoms)
    ]::struct(measure varchar, n double, total double, squares double)[], recursive := true)
from summed
