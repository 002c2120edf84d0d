-- One row per case on a chart, numbered within it. With by_group a case is on its diagnosis group's chart too. Each
-- restart date begins a new segment, and a hospital's restart is its wards' too. Against a unit's own past, the odds of
-- each risk are moved as that past had them.
with charted as (
    select scored_cases.*
    from scored_cases
    inner join chart_definitions using (indicator)
    where is_monitored and monitored

    union all by name

    select group_indicators.indicator, scored_cases.* exclude (indicator)
    from scored_cases
    inner join group_indicators
        on scored_cases.indicator = base_indicator and scored_cases.diagnosis_group = group_indicators.diagnosis_group
    where is_monitored
),

restart_days as (
    select distinct units.indicator, units.unit, restart_on
    from units
    inner join chart_definitions using (indicator)
    inner join restarts as listed on base_indicator = listed.indicator
    where restart_on > monitor_from and (listed.unit is null or listed.unit in (units.unit, parent_unit))
),

later_segments as (
    select
        *,
        lead(restart_on, 1, date 'infinity') over in_order as next_restart,
        row_number() over in_order + 1 as segment
    from restart_days
    window in_order as (partition by indicator, unit order by restart_on)
),

own_odds as (
    select indicator, unit, exp(shift) as factor
    from own_pasts
    inner join chart_definitions using (indicator)
    where compare = 'own_past'
)

select
    charted.indicator,
    charted.unit,
    (row_number() over (
        partition by charted.indicator, charted.unit order by discharged, episode_id
    ))::integer as case_number,
    coalesce(segment, 1)::integer as segment,
    episode_id,
    discharged,
    model_id,
    observed,
    coalesce(expected * factor / (1 + expected * (factor - 1)), expected) as expected,
    coalesce((expected * factor / (1 + expected * (factor - 1)))::decimal(18, 17), exact_expected) as exact_expected
from charted
left join own_odds using (indicator, unit)
left join later_segments
    on
        charted.indicator = later_segments.indicator
        and charted.unit = later_segments.unit
        and discharged >= restart_on
        and discharged < next_restart
