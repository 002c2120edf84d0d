-- One row per chart: one unit's cases in order, against the expected risks of one baseline. Its `chart_kind` is:
--   unit         the unit's published VLAD
--   group        the published VLAD of one of its diagnosis groups
--   sensitivity  a variation of the indicator, which checks whether a signal depends on the definition
--   pattern      the same cases against the unit's own baseline, which tells whether an alert shows a change
-- Only the first two kinds are published (`is_drawn`). `cases_of` is the id of the chart whose cases this one uses, and
-- `limits_of` is the id of the chart whose control limits it uses. Both are normally its own id.
with sizes as (
    select indicator, unit, baseline_id, cases from chart_totals
    where is_monitored
    union all
    -- A group that a unit had only in the baseline gets a chart with no cases, because it still takes a share of the
    -- false alarms that the unit is allowed.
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
        -- A unit starts a new chart when the baseline is renewed, and its case numbers continue from its earlier
        -- charts.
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
        if(variation is null, numbered.chart_id, original.chart_id) as limits_of,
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
    -- A sensitivity chart borrows the limits of the original indicator's chart for the same unit and period.
    left join numbered as original
        on
            (variations.base_indicator, numbered.unit, numbered.applies_from)
            = (original.indicator, original.unit, original.applies_from)
    where monitored
),

last_chart as (
    select max(chart_id) as last_id from numbered
)

select * from with_cases

union all

-- Add a pattern chart for each published chart against all units, if its unit has a usable baseline. It compares the
-- unit with that baseline (`own_past`), and its CUSUM starts and resets at zero.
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
