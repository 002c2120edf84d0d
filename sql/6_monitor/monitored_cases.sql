-- One row per charted case, numbered within its unit. Each restart date begins a new segment. A hospital's restart is
-- its wards' too.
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
    expected,
    exact_expected
from scored_cases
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
