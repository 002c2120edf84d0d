-- One row per alert found in this run, with a `pattern` that says whether its unit changed. The first that holds is
-- used.
-- `unclear`: the unit has no usable baseline, or the alert is for better results at a unit that is not comparable.
-- `changed`: a chart against the unit's own baseline signals in the same direction within the alert's window, before
-- any provisional months. The baseline must have five expected events. A chart that is run only for this test does not
-- count if the unit's results had already moved that way during the baseline.
-- `long_standing`: the unit's baseline effect lay in that direction with probability 0.9 or more, and its counts agree.
-- `shared`: the period effect, the change across the other units, explains half or more of observed minus expected.
-- Otherwise the pattern is `unclear`.
with baseline_sizes as (
    select indicator, unit, baseline_id, expected::double as expected from chart_totals
    where in_baseline

    union all

    -- Once a baseline's records have left the extract, its size is known from what its limits were designed for.
    select
        charts.indicator,
        charts.unit,
        charts.baseline_id,
        designed_per_month * modelled_risk * (date_diff('month', baseline_from, baseline_to) + 1) as expected
    from chart_designs
    inner join charts using (chart_id)
    inner join baselines on charts.baseline_id = baselines.baseline_id
    semi join design_periods on charts.baseline_id = design_periods.baseline_id and is_kept
    where is_drawn and if(is_group, in_baseline, has_volume)
),

large_baselines as (
    select indicator, unit, baseline_id from baseline_sizes
    group by all
    having sum(expected) >= 5
),

own_baseline_signals as (
    select indicator, unit, direction, crossings.case_number
    from crossings
    semi join large_baselines using (indicator, unit, baseline_id)
    inner join chart_cases
        on crossings.cases_of = chart_cases.chart_id and crossings.case_number = chart_cases.case_number
    where
        compare = 'own_past'
        and (discharged >= provisional_from) is not true
        and (
            is_drawn
            or (baseline_id, unit, direction) not in (select (baseline_id, unit, direction) from moved_baselines)
        )
),

not_comparable as (
    select indicator, unit from compared_units
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    where is_own and not comparable
),

changed as (
    select found_id
    from found_alerts
    inner join own_baseline_signals using (indicator, unit, direction)
    where case_number between from_case and to_case
),

long_standing as (
    select baseline_id, indicator, unit, if(probability_worse > 0.5, 'worse', 'better') as direction
    from baseline_comparisons
    where
        is_own and comparable
        and (
            (probability_worse >= 0.9 and observed > modelled) or (probability_worse <= 0.1 and observed < modelled)
        )
),

period_effects as (
    select found_id, sum((risk * shared_odds / (1 + risk * (shared_odds - 1)) - risk)::decimal(18, 17)) as shared_gap
    from signal_groups
    inner join chart_cases using (chart_id)
    where case_number between from_case and to_case
    group by found_id
)

select
    found_id,
    case
        when not has_usable_baseline then 'unclear'
        when direction = 'better' and (base_indicator, unit) in (select (indicator, unit) from not_comparable)
            then 'unclear'
        when found_id in (select found_id from changed) then 'changed'
        when long_standing.unit is not null then 'long_standing'
        when shared_gap / (observed - expected) >= 0.5 then 'shared'
        else 'unclear'
    end as pattern
from found_alerts
inner join charts using (chart_id, indicator, unit)
inner join chart_baseline_effects using (chart_id)
inner join period_effects using (found_id)
left join long_standing using (baseline_id, indicator, unit, direction)
