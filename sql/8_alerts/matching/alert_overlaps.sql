-- How many cases each stored alert shares with each of this run's on its chart: by episode_id, or by day and outcome,
-- whichever finds more. The first survives corrected dates and outcomes, and the second an extract with new ids.
-- An alert that goes back to its first unit, as a merger is undone, is known by every case that it ever held.
with gone_back as (
    select alert_id from earlier_alerts
    anti join stored_alerts using (alert_id, unit)
    where unit = first_unit
),

stored as (
    select distinct alert_id, indicator, unit, direction, episode_id, discharged, stored_alert_episodes.observed
    from stored_alert_episodes
    inner join earlier_alerts using (alert_id)
    where last_run_id is null or alert_id in (select alert_id from gone_back)
),

found as (
    select found_id, indicator, unit, direction, episode_id, discharged, found_episodes.observed
    from found_episodes
    inner join found_alerts using (found_id)
),

stored_days as (
    select * exclude (episode_id), count(*) as cases from stored
    group by all
),

found_days as (
    select * exclude (episode_id), count(*) as cases from found
    group by all
),

counted as (
    select alert_id, found_id, count(*) as cases
    from stored
    inner join found using (indicator, unit, direction, episode_id)
    -- Further apart, it is an old id on another episode.
    where (abs(stored.discharged - found.discharged) > 31) is not true
    group by all

    union all

    select alert_id, found_id, sum(least(stored_days.cases, found_days.cases)) as cases
    from stored_days
    inner join found_days using (indicator, unit, direction, discharged, observed)
    group by all
)

select alert_id, found_id, max(cases) as alert_overlaps
from counted
group by all
