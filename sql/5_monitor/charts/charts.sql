-- One row per chart: one unit's cases in order, against the expected risks of one baseline. Its `chart_kind` is:
--   unit         the unit's published VLAD
--   group        the published VLAD of one of its diagnosis groups
--   sensitivity  a variation of the indicator, which checks whether a signal depends on the definition
--   pattern      the same cases against the unit's own baseline, which tells whether an alert shows a change
-- A chart runs on the cases of chart `cases_of`, under the limits of chart `limits_of`. After a renewed baseline, case
-- numbers continue from `cases_before`. A group that a unit had only in the baseline has a chart with no cases, because
-- it still shares the unit's false-alarm target.
with sizes as (
    select indicator, unit, baseline_id, cases from chart_totals
    where is_monitored
    union all
    select group_indicators.indicator, unit, baseline_id, 0 as cases
    from group_baselines
    inner join group_indicators
        on
            group_baselines.indicator = base_indicator
            and group_baselines.diagnosis_group = group_indicators.diagnosis_group
),

numbered as (
    select
        (row_number() over (order by sizes.indicator, unit, baseline_id))::integer as chart_id,
        sizes.indicator,
        unit,
        baseline_id,
        applies_from,
        sum(cases) as cases,
        (sum(sum(cases)) over (partition by sizes.indicator, unit order by baseline_id) - sum(cases))::integer
            as cases_before
    from sizes
    inner join baselines using (baseline_id)
    group by sizes.indicator, unit, baseline_id, applies_from
),

with_cases as (
    select
        numbered.* exclude (applies_from),
        numbered.chart_id as cases_of,
        if(variation is null, numbered.chart_id, varied.chart_id) as limits_of,
        case
            when variation is not null then 'sensitivity' when diagnosis_group is not null then 'group' else 'unit'
        end as chart_kind,
        variation is null as is_drawn,
        chart_definitions.base_indicator,
        diagnosis_group,
        compare,
        reset,
        head_start,
        has_baseline,
        provisional_from
    from numbered
    inner join chart_definitions using (indicator)
    left join variations using (indicator)
    left join numbered as varied
        on
            (variations.base_indicator, numbered.unit, numbered.applies_from)
            = (varied.indicator, varied.unit, varied.applies_from)
    where monitored
),

last_chart as (
    select max(chart_id) as last_id from numbered
)

select * from with_cases

union all

select
    with_cases.* replace (
        last_id + chart_id as chart_id,
        last_id + chart_id as limits_of,
        'pattern' as chart_kind,
        false as is_drawn,
        'own_past' as compare,
        'zero' as reset,
        0 as head_start
    )
from with_cases
cross join last_chart
semi join unit_baseline_effects as effects
    on (with_cases.baseline_id, with_cases.unit) = (effects.baseline_id, effects.unit) and has_usable_baseline
where is_drawn and has_baseline and cases > 0 and compare = 'all_units'
