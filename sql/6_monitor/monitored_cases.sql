-- One row per charted case, numbered within its unit. Each restart date begins a new segment.
with later_segments as (
    select
        indicator,
        restart_on,
        lead(restart_on, 1, date 'infinity') over in_order as next_restart,
        row_number() over in_order + 1 as segment
    from restarts
    inner join indicator_dates using (indicator)
    where restart_on > monitor_from
    window in_order as (partition by indicator order by restart_on)
)

select
    scored_cases.indicator,
    unit,
    (row_number() over (partition by scored_cases.indicator, unit order by discharged, episode_id))::integer
        as case_number,
    coalesce(segment, 1)::integer as segment,
    episode_id,
    discharged,
    model_id,
    observed,
    expected,
    exact_expected
from scored_cases
left join later_segments
    on scored_cases.indicator = later_segments.indicator and discharged >= restart_on and discharged < next_restart
where
    is_monitored
    and scored_cases.indicator in (
        select indicator from monitor_definitions
        where monitored
    )
