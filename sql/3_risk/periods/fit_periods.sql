-- One row per window to fit on: its discharges, and those that its model is applied to. Its purpose is to `score`
-- cases, to give a `profile` its risk score, or one of those of validation_periods.
with settled as (
    select
        indicator_dates.* replace (if(fits_monitored, null, rolling_months) as rolling_months),
        least(baseline_from, monitor_from) as all_from,
        greatest(baseline_to, monitor_to) as all_to,
        fits_monitored
    from indicator_dates
    inner join risk_definitions using (indicator)
),

months as (
    select *, unnest(generate_series(baseline_to + 1, monitor_to, interval 1 month))::date as month
    from settled
    where rolling_months is not null
),

windows as (
    select
        indicator,
        if(is_renewal, strftime(applies_from, '%Y-%m'), 'baseline') as window_id,
        'score' as purpose,
        if(fits_monitored, monitor_from, baselines.baseline_from) as fitted_from,
        if(fits_monitored, monitor_to, baselines.baseline_to) as fitted_to,
        greatest(all_from, applies_from) as applied_from,
        least(all_to, applies_to) as applied_to
    from settled
    inner join baselines using (indicator)
    where rolling_months is null

    union all

    -- The first rolling model also describes its own months, which stand in for a baseline and are never charted.
    select
        indicator,
        strftime(month, '%Y-%m') as window_id,
        'score' as purpose,
        (month - to_months(rolling_months))::date as fitted_from,
        month - 1 as fitted_to,
        if(month = baseline_to + 1, baseline_from, month) as applied_from,
        least(last_day(month), monitor_to) as applied_to
    from months

    union all

    select * from validation_periods

    union all

    select
        indicator,
        'profile' as window_id,
        'profile' as purpose,
        all_from as fitted_from,
        all_to as fitted_to,
        all_from as applied_from,
        all_to as applied_to
    from settled
    where indicator in (select indicator from profiles)
)

select * from windows
where fitted_from <= fitted_to
