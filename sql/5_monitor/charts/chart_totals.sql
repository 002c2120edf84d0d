-- Total cases, observed and expected events by indicator, unit and baseline, with separate rows for the baseline's own
-- cases and for the monitored ones. A diagnosis group that has charts appears as an indicator too. These totals decide
-- which charts exist, and describe their baselines.
with renewed as (
    select
        indicator,
        unit,
        diagnosis_group,
        baseline_id,
        true as in_baseline,
        false as is_monitored,
        count(*) as cases,
        sum(observed) as observed,
        sum(exact_expected) as expected,
        sum(variance) as variance
    from renewed_baseline_risks
    group by indicator, unit, diagnosis_group, baseline_id
),

totals as (
    select * exclude (month) from group_months
    union all by name
    select * from renewed
),

parts as (
    select * exclude (diagnosis_group) from totals

    union all by name

    select group_indicators.indicator, totals.* exclude (indicator, diagnosis_group)
    from totals
    inner join group_indicators
        on totals.indicator = base_indicator and totals.diagnosis_group = group_indicators.diagnosis_group
)

select
    indicator,
    unit,
    baseline_id,
    in_baseline,
    is_monitored,
    sum(cases)::bigint as cases,
    sum(observed)::bigint as observed,
    sum(expected) as expected,
    sum(variance) as variance
from parts
group by all
