-- Each unit's totals by diagnosis group over the design period, for indicators with charts by group. They are kept with
-- the model, as volumes are.
-- Needs: monitor.by_group.
with kept as (
    select
        indicator,
        model_id,
        unit_type,
        coalesce(merged_unit, unit) as unit,
        diagnosis_group,
        sum(cases)::bigint as cases,
        sum(observed)::bigint as observed,
        sum(expected order by stored_group_baselines.unit) as expected,
        sum(variance order by stored_group_baselines.unit) as variance
    from stored_group_baselines
    inner join design_periods using (indicator, model_id, unit_type)
    left join merged_units using (unit)
    where reused
    group by all
)

select * from kept

union all

select
    indicator,
    model_id,
    unit_type,
    unit,
    diagnosis_group,
    sum(cases)::bigint as cases,
    sum(observed)::bigint as observed,
    sum(expected)::double as expected,
    sum(variance)::double as variance
from group_months
inner join design_periods using (indicator)
anti join kept using (indicator, unit)
where (in_baseline or not from_baseline) and indicator in (select base_indicator from group_indicators)
group by all
