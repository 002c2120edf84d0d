-- Puts each monitored case on its charts, with the risk that each chart expects. One row per chart and case. A case is
-- on its unit's chart, and on its diagnosis group's if that has one.
-- `risk` is the risk model's, and `expected` is the chart's. They differ where a unit is compared with its own baseline
-- (`own_past`). The odds are then multiplied by `odds_factor`, for how the unit did in the baseline, and by
-- `shared_odds`, for how the other units have changed since.
with own_charts as (
    select
        chart_id,
        unit_id,
        baseline_id,
        diagnosis_group as own_group,
        odds_factor,
        compare = 'own_past' as is_adjusted
    from charts
    inner join chart_baseline_effects using (chart_id)
    inner join numbered_units on base_indicator = numbered_units.indicator and charts.unit = numbered_units.unit
    -- Leave out the charts that reuse the cases of another chart, which `cases_of` names.
    where chart_id = cases_of
),

charted as (
    select chart_id, odds_factor * if(is_adjusted, shared_odds, 1) as odds_factor, period_adjusted_risks.*
    from period_adjusted_risks
    inner join own_charts using (unit_id, baseline_id)
    where own_group is null

    union all

    select chart_id, odds_factor * if(is_adjusted, shared_odds, 1) as odds_factor, period_adjusted_risks.*
    from period_adjusted_risks
    inner join own_charts
        on
            period_adjusted_risks.unit_id = own_charts.unit_id
            and period_adjusted_risks.baseline_id = own_charts.baseline_id
            and diagnosis_group = own_group
),

-- A chart's curve returns to zero, and begins a new `segment`, at each restart date or renewed baseline.
breaks as (
    select indicator, unit, restart_on from restarts
    union all
    select indicator, null as unit, renewed_on as restart_on from renewals
),

restart_days as (
    select distinct chart_id, restart_on
    from charts
    inner join cohort_units as units on base_indicator = units.indicator and charts.unit = units.unit
    inner join indicator_dates as dates on base_indicator = dates.indicator
    inner join breaks on base_indicator = breaks.indicator
    -- A date with no unit applies to all units, and a hospital's date also applies to its wards.
    where restart_on > monitor_from and (breaks.unit is null or breaks.unit in (units.unit, parent_unit))
),

later_segments as (
    select
        chart_id as restarted,
        restart_on,
        lead(restart_on, 1, date 'infinity') over in_order as next_restart,
        row_number() over in_order + 1 as segment
    from restart_days
    window in_order as (partition by chart_id order by restart_on)
)

select
    chart_id,
    coalesce(segment, 1)::integer as segment,
    discharged,
    episode_id as tie_break,
    episode_id,
    model_id,
    observed,
    charted.expected as risk,
    shared_odds,
    charted.expected * odds_factor / (1 + charted.expected * (odds_factor - 1)) as expected
from charted
left join later_segments on chart_id = restarted and discharged >= restart_on and discharged < next_restart
where is_monitored
