-- Counts the cases that a stored alert (`alert_id`) shares with an alert found in this run (`found_id`), from which
-- alert_claims decides whether they are the same alert. There is one row per overlapping pair with the same indicator,
-- unit and direction. Cases are matched in two ways, and the larger count is kept. Matching by episode_id survives
-- corrected dates and outcomes, and matching by day and outcome (`observed`) survives new ids.
with unmerged_alerts as (
    select alert_id from earlier_alerts
    anti join stored_alerts using (alert_id, unit)
    where unit = first_unit
),

stored as (
    select distinct alert_id, indicator, unit, direction, episode_id, discharged, stored_alert_episodes.observed
    from stored_alert_episodes
    inner join earlier_alerts using (alert_id)
    -- Use the cases that the alert last held. If it has just returned to its first unit, because a hospital merger was
    -- undone (`unmerged_alerts`), use every case that it ever held.
    where last_run_id is null or alert_id in (select alert_id from unmerged_alerts)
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

shared_cases as (
    select alert_id, found_id, count(*) as cases
    from stored
    inner join found using (indicator, unit, direction, episode_id)
    -- If the dates are further apart, the id has been reused for another episode.
    where (abs(stored.discharged - found.discharged) > 31) is not true
    group by all

    union all

    select alert_id, found_id, sum(least(stored_days.cases, found_days.cases)) as cases
    from stored_days
    inner join found_days using (indicator, unit, direction, discharged, observed)
    group by all
)

select alert_id, found_id, max(cases) as alert_overlaps
from shared_cases
group by all
