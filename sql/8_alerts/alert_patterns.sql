-- Decides whether an alert shows that its unit (such as a hospital) has changed, since a unit that always differed from
-- the others also raises alerts. There is one row per alert found in this run (`found_id`), with its `pattern`:
-- `changed`, `long_standing`, `shared` with the other units, or `unclear`. The baseline is the earlier period with
-- which a unit is compared, and an alert covers the chart's cases numbered `from_case` to `to_case`.
with baseline_sizes as (
    select indicator, unit, baseline_id, sum(expected)::double as expected from chart_totals
    where in_baseline
    group by all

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

-- A baseline in which the risk model expects under five events is too small to show a change.
large_baselines as (
    select indicator, unit, baseline_id from baseline_sizes
    group by all
    having max(expected) >= 5
),

-- Units whose results changed during the baseline, and in which direction.
moved as (
    select baseline_id, unit, if(later_factor > 1, 'worse', 'better') as direction from baseline_effects
    where later_factor is not null
),

-- The cases at which a chart against the unit's own baseline (`own_past`) crossed a control limit. If the published
-- chart is against all units, an unpublished one (not `is_drawn`) is run on the same cases (`cases_of`) for this test.
own_baseline_signals as (
    select indicator, unit, direction, crossings.case_number
    from crossings
    semi join large_baselines using (indicator, unit, baseline_id)
    inner join chart_cases
        on crossings.cases_of = chart_cases.chart_id and crossings.case_number = chart_cases.case_number
    where
        compare = 'own_past'
        -- Leave out the provisional months, whose records are still arriving.
        and (discharged >= provisional_from) is not true
        and (
            -- The unpublished chart does not count if the results had already moved that way during the baseline.
            is_drawn
            or (baseline_id, unit, direction) not in (select (baseline_id, unit, direction) from moved)
        )
),

-- Units with so few events that the events are probably not all recorded, or their patients are of another kind.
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

-- Units that very probably differed already in the baseline. `modelled` is the risk model's expected events.
long_standing as (
    select baseline_id, indicator, unit, if(probability_worse > 0.5, 'worse', 'better') as direction
    from baseline_comparisons
    where
        is_own and comparable
        and (
            (probability_worse >= 0.9 and observed > modelled) or (probability_worse <= 0.1 and observed < modelled)
        )
),

-- `shared_gap` is the extra events that these cases would have if their odds moved as elsewhere (`shared_odds`).
shared_gaps as (
    select found_id, sum((risk * shared_odds / (1 + risk * (shared_odds - 1)) - risk)::decimal(18, 17)) as shared_gap
    from signal_groups
    inner join chart_cases using (chart_id)
    where case_number between from_case and to_case
    group by found_id
)

select
    found_id,
    case
        -- A baseline is usable if the unit had cases then, and was comparable.
        when not has_usable_baseline then 'unclear'
        when direction = 'better' and (base_indicator, unit) in (select (indicator, unit) from not_comparable)
            then 'unclear'
        when found_id in (select found_id from changed) then 'changed'
        when long_standing.unit is not null then 'long_standing'
        -- A chart against the unit's own baseline has allowed for what the units share already.
        when charts.compare <> 'own_past' and shared_gap / (observed - expected) >= 0.5 then 'shared'
        else 'unclear'
    end as pattern
from found_alerts
inner join charts using (chart_id, indicator, unit)
inner join chart_baseline_effects using (chart_id)
inner join shared_gaps using (found_id)
left join long_standing using (baseline_id, indicator, unit, direction)
