-- The baseline totals from which each diagnosis group's chart gets its baseline effect and control limits. One row per
-- baseline, unit and diagnosis group, with its cases, its observed and expected events, and their variance.
-- Empty unless an indicator uses: monitor.by_group.
with kept as (
    select
        baseline_id,
        coalesce(merged_unit, unit) as unit,
        diagnosis_group,
        sum(stored.cases)::bigint as cases,
        sum(observed)::bigint as observed,
        sum(expected order by stored.unit) as expected,
        sum(variance order by stored.unit) as variance
    from stored_group_baselines as stored
    inner join design_periods using (indicator, model_id, unit_type)
    left join merged_units using (unit)
    -- `is_kept` marks a baseline whose records have left the extract. It uses the totals that an earlier run stored,
    -- and adds together units that have since merged.
    where is_kept
    group by all
),

kept_or_current as (
    select * from kept

    union all

    select
        baseline_id,
        unit,
        diagnosis_group,
        sum(chart_totals.cases)::bigint as cases,
        sum(observed)::bigint as observed,
        sum(expected)::double as expected,
        sum(variance)::double as variance
    from chart_totals
    -- chart_totals lists each diagnosis group as an indicator of its own. Keep only those rows.
    inner join group_indicators using (indicator)
    inner join design_periods using (baseline_id)
    anti join kept using (baseline_id, unit)
    -- `from_baseline` is false if the baseline has no cases, and the monitored cases are then used instead.
    where in_baseline or not from_baseline
    group by all
)

select kept_or_current.*, indicator, model_id, unit_type
from kept_or_current
inner join design_periods using (baseline_id)
