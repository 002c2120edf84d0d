-- The totals that decide which charts exist, and that describe their baselines. One row per indicator, unit, baseline
-- and kind of case (`in_baseline`, `is_monitored`, both or neither), with its cases, its observed and expected events,
-- and their variance.
with renewed as (
    select
        indicator,
        unit,
        diagnosis_group,
        baseline_id,
        -- A renewed baseline is a later reference period. Its cases are counted again here, under its own risk model.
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

indicators_and_groups as (
    select * exclude (diagnosis_group) from totals

    union all by name

    -- A diagnosis group that has charts is repeated as an indicator of its own, with a name such as mortality/I63.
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
from indicators_and_groups
group by all
