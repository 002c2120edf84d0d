-- The words that tell a reader where a chart's expected events come from, such as "its own results of 2021-01-01 to
-- 2022-12-31". One row per published chart that has cases.
with adjusted as (
    select distinct baseline_id, unit, ', allowing for what has changed elsewhere' as adjustment from period_effects
),

worded as (
    select
        chart_id,
        charts.indicator,
        unit,
        has_usable_baseline,
        applies_from,
        format('results of {} to {}', baselines.baseline_from, baselines.baseline_to) as results,
        format('all {}s'' ', replace(defined_indicators.unit_type, '_', ' ')) as all_units_words,
        case
            -- `own_past` compares a unit with its own baseline, which is usable if the unit had enough events then.
            when charts.compare = 'own_past' and has_usable_baseline then concat('its own ', results, adjustment)
            when charts.compare = 'own_past'
                then concat(all_units_words, results, adjustment, ', because its own cannot be used')
            when is_supplied then 'the risks supplied with the data'
            when is_published and not recalibrate then 'a published model'
            -- `rolling_months` is set only if the risk model is refitted on a moving window of recent months.
            when rolling_months is null then all_units_words || results
            else defined_indicators.expected_from
        end as expected_from
    from charts
    inner join chart_baseline_effects using (chart_id)
    inner join baselines using (baseline_id)
    inner join defined_indicators on base_indicator = defined_indicators.indicator
    inner join risk_definitions on base_indicator = risk_definitions.indicator
    left join adjusted using (baseline_id, unit)
    -- A chart is drawn if it is published. The others only support checks.
    where is_drawn and charts.cases > 0
)

select
    chart_id,
    has_usable_baseline,
    expected_from,
    -- A unit starts a new chart when the baseline is renewed. This wording also covers its earlier charts.
    expected_from || if(
        count(*) over in_turn > 1, format(', or before {} an earlier baseline''s', applies_from), ''
    ) as all_expected_from
from worded
window in_turn as (partition by indicator, unit order by chart_id)
