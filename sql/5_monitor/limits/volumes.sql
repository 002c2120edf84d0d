-- The volume and case mix for which each unit's control limits are designed. One row per baseline and unit, with its
-- cases a month, its mean risk, and its mean of risk × (1 - risk). Long gaps in a unit's cases do not count as time,
-- because the unit may have joined late, closed or sent no records.
with kept as (
    -- The stored figures, for a baseline whose records have left the extract (`is_kept`).
    select
        baseline_id,
        coalesce(merged_unit, unit) as unit,
        sum(cases_per_month order by stored_volumes.unit) as cases_per_month,
        sum(mean_risk * stored_volumes.cases_per_month order by stored_volumes.unit)
        / sum(stored_volumes.cases_per_month order by stored_volumes.unit) as mean_risk,
        sum(mean_variance * stored_volumes.cases_per_month order by stored_volumes.unit)
        / sum(stored_volumes.cases_per_month order by stored_volumes.unit) as mean_variance
    from stored_volumes
    inner join design_periods using (indicator, model_id, unit_type)
    left join merged_units using (unit)
    where is_kept
    group by all
),

periods as (
    select baseline_id, max(months_so_far) as months
    from design_days
    anti join kept using (baseline_id)
    group by baseline_id
),

-- One row per unit and day with cases. `months_so_far` is the time from the period's start to the end of that day.
case_days as (
    select
        baseline_id,
        unit,
        months,
        sum(cases) over own as cases,
        months_so_far,
        greatest(months_so_far - 1 / day(last_day(day)), 0) as months_before_today,
        lag(months_so_far, 1, 0) over (own order by day) as months_at_last_case,
        day = max(day) over own as is_last
    from daily_volumes
    inner join design_days using (baseline_id, day)
    inner join periods using (baseline_id)
    window own as (partition by baseline_id, unit)
),

-- The gap before each day with cases, and the gap after the last, in months.
stretches as (
    select baseline_id, unit, months, cases, months_before_today - months_at_last_case as empty_months from case_days
    union all
    select baseline_id, unit, months, cases, months - months_so_far as empty_months from case_days
    where is_last
),

counted as (
    select
        baseline_id,
        unit,
        cases,
        months,
        coalesce(sum(empty_months::decimal(38, 18)) filter (
            -- A gap is left out if it lasts a month or more, and its probability by chance is under about 0.001.
            where round(empty_months, 9) >= 1 and cases * pow(greatest(1 - empty_months / months, 0), cases) < 0.001
        ), 0)::double as months_away
    from stretches
    group by all
),

risks as (
    select
        baseline_id,
        unit,
        sum(expected)::double / sum(cases) as mean_risk,
        sum(variance)::double / sum(cases) as mean_variance
    from daily_volumes
    group by all
),

found as (
    select * from kept
    union all
    select
        baseline_id,
        unit,
        -- At least one month counts, or the whole period if that is shorter.
        cases / greatest(months - months_away, least(months, 1)) as cases_per_month,
        mean_risk,
        mean_variance
    from counted
    inner join risks using (baseline_id, unit)
)

-- A late record must not move a limit, and with it an old signal. So if the baseline's records have changed, the stored
-- figures are held as long as the new ones are within 10% of them.
select
    baseline_id,
    unit,
    data_changed and not is_kept and abs(found.cases_per_month / stored.cases_per_month - 1) < 0.1 as is_held,
    is_held and abs(found.mean_risk / stored.mean_risk - 1) < 0.1 as is_risk_held,
    if(is_held, stored.cases_per_month, found.cases_per_month) as cases_per_month,
    if(is_risk_held, stored.mean_risk, found.mean_risk) as mean_risk,
    if(is_risk_held, stored.mean_variance, found.mean_variance) as mean_variance,
    indicator,
    model_id,
    unit_type
from found
inner join design_periods using (baseline_id)
left join stored_volumes as stored using (indicator, model_id, unit_type, unit)
