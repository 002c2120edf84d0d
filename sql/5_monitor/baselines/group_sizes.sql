-- One row per diagnosis group's chart, with the volume and case mix for which its control limits are designed: the
-- baseline's cases a month, and the means of E and E(1 - E), where E is a case's risk. A chart with no baseline cases
-- takes the group's mean risks and median volume over all units.
-- Empty unless an indicator uses: monitor.by_group.
with in_baselines as (
    select
        baseline_id,
        unit,
        diagnosis_group,
        cases,
        observed,
        expected,
        variance,
        -- The group takes its share of the whole unit's cases a month.
        cases_per_month * cases / sum(cases) over (partition by baseline_id, unit) as cases_per_month
    from group_baselines
    left join volumes using (baseline_id, unit)
),

-- Each group's baseline totals over all units.
whole_groups as (
    select
        baseline_id,
        diagnosis_group,
        sum(cases) as group_cases,
        sum(expected order by unit) as group_expected,
        sum(variance order by unit) as group_variance,
        median(cases_per_month) as median_volume
    from in_baselines
    group by all
),

-- The monitored cases. Their mean risk is the last resort, if no unit had the group in the baseline.
monitored as (
    select
        baseline_id,
        unit,
        diagnosis_group,
        sum(cases)::bigint as charted_cases,
        sum(expected)::double as charted_expected
    from group_months
    where is_monitored
    group by all
)

select
    chart_id,
    in_baselines.cases,
    observed,
    group_variance,
    coalesce(cases_per_month, median_volume, 1) as cases_per_month,
    coalesce(expected / in_baselines.cases, group_expected / group_cases, charted_expected / charted_cases)
        as mean_risk,
    coalesce(variance / in_baselines.cases, group_variance / group_cases, mean_risk * (1 - mean_risk)) as mean_variance
from in_baselines
full join monitored using (baseline_id, unit, diagnosis_group)
inner join charts using (baseline_id, unit, diagnosis_group)
left join whole_groups using (baseline_id, diagnosis_group)
where chart_kind = 'group'
