-- Each unit's cases a month, as its limits are designed for. They are kept with the model, as the case mix is.
-- A stretch of a month or more with none of the unit's cases does not count, if chance would give it less than once in
-- a thousand times: the unit joined late, closed, sent no records, or was left out by a rule.
-- State format 1 counted the days that are left out. In a baseline that has changed since, a gap may be a new one.
with miscounted as (
    select indicator
    from design_days
    inner join design_periods using (indicator)
    inner join fits using (indicator, model_id)
    inner join cohort_definitions using (indicator)
    where is_left_out and (data_changed is not true or cohort.exclude_dates is not null)
),

kept as (
    select
        indicator,
        model_id,
        unit_type,
        coalesce(merged_unit, unit) as unit,
        sum(cases_per_month order by stored_volumes.unit) as cases_per_month
    from stored_volumes
    inner join design_periods using (indicator, model_id, unit_type)
    left join merged_units using (unit)
    where
        reused
        and not (from_format_1 and indicator in (select indicator from miscounted))
    group by all
),

periods as (
    select indicator, max(months_so_far) as months
    from design_days
    anti join kept using (indicator)
    group by indicator
),

case_days as (
    select
        indicator,
        unit,
        months,
        sum(cases) over own as cases,
        months_so_far,
        greatest(months_so_far - 1 / day(last_day(day)), 0) as months_before_today,
        lag(months_so_far, 1, 0) over (own order by day) as months_at_last_case,
        day = max(day) over own as is_last
    from design_cases
    inner join design_days using (indicator, day)
    inner join periods using (indicator)
    window own as (partition by indicator, unit)
),

stretches as (
    select indicator, unit, months, cases, months_before_today - months_at_last_case as empty_months from case_days
    union all
    select indicator, unit, months, cases, months - months_so_far as empty_months from case_days
    where is_last
),

counted as (
    select
        indicator,
        unit,
        cases,
        months,
        coalesce(sum(empty_months::decimal(38, 18)) filter (
            where round(empty_months, 9) >= 1 and cases * pow(greatest(1 - empty_months / months, 0), cases) < 0.001
        ), 0)::double as months_away
    from stretches
    group by all
)

select * from kept

union all

select indicator, model_id, unit_type, unit, cases / greatest(months - months_away, least(months, 1)) as cases_per_month
from counted
inner join design_periods using (indicator)
