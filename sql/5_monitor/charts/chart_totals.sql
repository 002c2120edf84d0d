-- Each chart's scored cases, in the baseline and in the monitored period.
with parts as (
    select * exclude (month) from unit_months

    union all by name

    select group_indicators.indicator, group_months.* exclude (indicator, diagnosis_group, month)
    from group_months
    inner join group_indicators
        on group_months.indicator = base_indicator and group_months.diagnosis_group = group_indicators.diagnosis_group
)

select
    indicator,
    unit,
    in_baseline,
    is_monitored,
    sum(cases)::bigint as cases,
    sum(observed)::bigint as observed,
    sum(expected) as expected,
    sum(variance) as variance
from parts
group by all
