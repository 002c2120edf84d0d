-- One row per charted case, numbered within its unit. Each restart date begins a new segment. A hospital's restart is
-- its wards' too. Against a unit's own past, the odds of each risk are moved as that past had them.
with restart_days as (
    select distinct indicator, units.unit, restart_on
    from restarts
    inner join units using (indicator)
    inner join indicator_dates using (indicator)
    where restart_on > monitor_from and (restarts.unit is null or restarts.unit in (units.unit, parent_unit))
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
    inner join monitor_definitions using (indicator)
    where compare = 'own_past'
)

select
    scored_cases.indicator,
    scored_cases.unit,
    (row_number() over (
        partition by scored_cases.indicator, scored_cases.unit order by discharged, episode_id
    ))::integer as case_number,
    coalesce(segment, 1)::integer as segment,
    episode_id,
    discharged,
    model_id,
    observed,
    coalesce(expected * factor / (1 + expected * (factor - 1)), expected) as expected,
    coalesce((expected * factor / (1 + expected * (factor - 1)))::decimal(18, 17), exact_expected) as exact_expected
from scored_cases
left join own_odds using (indicator, unit)
left join later_segments
    on
        scored_cases.indicator = later_segments.indicator
        and scored_cases.unit = later_segments.unit
        and discharged >= restart_on
        and discharged < next_restart
where
    is_monitored
    and scored_cases.indicator in (
        select indicator from monitor_definitions
        where monitored
    )
