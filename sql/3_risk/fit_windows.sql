-- One row per model to fit: the discharges that it is fitted on, and those that it is applied to. Its purpose is to
-- `score` cases, to `refit` a period, to compare the `years` with the baseline, to give a `profile` its risk score,
-- or to show what a scoring model would expect with `no_comorbidities`.
with settled as (
    select
        indicator_dates.* replace (if(fits_monitored, null, rolling_months) as rolling_months),
        least(baseline_from, monitor_from) as all_from,
        greatest(baseline_to, monitor_to) as all_to,
        fits_monitored,
        is_supplied as supplied,
        model_hash,
        select_backward,
        last_follow_up_start
    from indicator_dates
    inner join risk_definitions using (indicator)
    inner join outcome_descriptions using (indicator)
),

months as (
    select *, unnest(generate_series(baseline_to + 1, monitor_to, interval 1 month))::date as month
    from settled
    where rolling_months is not null
),

windows as (
    select
        indicator,
        'baseline' as model_id,
        'score' as purpose,
        if(fits_monitored, monitor_from, baseline_from) as fitted_from,
        if(fits_monitored, monitor_to, baseline_to) as fitted_to,
        all_from as applied_from,
        all_to as applied_to
    from settled
    where rolling_months is null

    union all

    -- The first rolling model also describes its own months, which stand in for a baseline and are never charted.
    select
        indicator,
        strftime(month, '%Y-%m') as model_id,
        'score' as purpose,
        (month - to_months(rolling_months))::date as fitted_from,
        month - 1 as fitted_to,
        if(month = baseline_to + 1, baseline_from, month) as applied_from,
        least(last_day(month), monitor_to) as applied_to
    from months

    union all

    select
        indicator,
        period as model_id,
        'refit' as purpose,
        period_from as fitted_from,
        period_to as fitted_to,
        period_from as applied_from,
        period_to as applied_to
    from periods
    inner join settled using (indicator)
    where period <> 'baseline' and not supplied

    union all

    select
        indicator,
        'years' as model_id,
        'years' as purpose,
        baseline_from as fitted_from,
        monitor_to as fitted_to,
        null as applied_from,
        null as applied_to
    from settled
    where
        not supplied
        and indicator in (
            select indicator from periods
            where period = 'year_1'
        )

    union all

    select
        indicator,
        'profile' as model_id,
        'profile' as purpose,
        all_from as fitted_from,
        all_to as fitted_to,
        all_from as applied_from,
        all_to as applied_to
    from settled
    where indicator in (select indicator from profiles)
),

all_windows as (
    select * from windows

    union all

    select * replace (model_id || ', no comorbidities' as model_id, 'no_comorbidities' as purpose)
    from windows
    semi join periods using (indicator)
    where
        purpose = 'score'
        and indicator in (
            select indicator from risk_variables
            where kind in ('comorbidity', 'charlson')
        )
)

select
    all_windows.*,
    model_hash,
    select_backward,
    supplied,
    -- A closed model is kept for later runs: the data has passed its last day, and its outcomes are all known.
    coalesce(
        purpose = 'score' and has_baseline and not fits_monitored
        and fitted_to < covered_to and fitted_to <= coalesce(last_follow_up_start, fitted_to),
        false
    ) as closed
from all_windows
inner join settled using (indicator)
cross join extract_span
where fitted_from <= fitted_to
