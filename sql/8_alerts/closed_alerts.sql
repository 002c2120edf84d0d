-- Finds closed alerts that must be reopened because they have gained cases since they were reviewed. There is one row
-- per alert whose latest review status is closed, with the number of `unseen_cases`. Any number above zero reopens it.
-- A case seen in one closed alert counts as seen in all those with the same indicator, unit and direction.
with closed as (
    select alert_id, indicator, unit, direction, max(review_id) as closed_by_review
    from reviews
    inner join alert_states using (alert_id)
    -- A review `stands` if it is still in force, and has not been retracted, for example.
    where stands and status is not null
    group by all
    having arg_max(status, review_id) = 'closed'
),

-- The cases that each alert held in the run whose results its reviewer saw (`seen_run_id`).
seen as (
    select review_id, indicator, unit, direction, episode_id, discharged, observed
    from reviews
    inner join closed using (alert_id)
    inner join alert_episodes using (alert_id)
    where
        stands and status = 'closed'
        and seen_run_id between first_run_id and coalesce(last_run_id, seen_run_id)
),

-- The most events that any one review saw on each day. These recognise events whose episode ids have since changed.
seen_events as (
    select indicator, unit, direction, discharged, max(events) as seen_events
    from (
        select review_id, indicator, unit, direction, discharged, sum(observed) as events from seen
        group by all
    ) as by_review
    group by all
),

seen_dates as (
    select indicator, unit, direction, min(discharged) as first_day, max(discharged) as last_day
    from seen
    group by review_id, indicator, unit, direction
),

current_cases as (
    select
        alert_id,
        indicator,
        unit,
        direction,
        discharged,
        observed,
        exists(
            select 1 from seen
            where
                (seen.indicator, seen.unit, seen.direction) = (closed.indicator, closed.unit, closed.direction)
                and seen.episode_id = alert_episodes.episode_id
                -- If the dates are more than a month apart, the id has been reused for another episode.
                and (abs(seen.discharged - alert_episodes.discharged) > 31) is not true
        ) as is_seen
    from closed
    inner join alert_episodes using (alert_id)
    -- Keep the cases that are still in the alert.
    where last_run_id is null
),

unseen as (
    -- For an alert of worse results, count each day's events that were seen neither by id nor in that day's total.
    select alert_id, least(count_if(not is_seen), greatest(count(*) - coalesce(any_value(seen_events), 0), 0)) as cases
    from current_cases
    left join seen_events using (indicator, unit, direction, discharged)
    where direction = 'worse' and observed is distinct from 0
    group by alert_id, discharged

    union all

    -- For an alert of better results, count only cases outside the reviewed dates, since a late record of a survivor
    -- within them changes nothing.
    select alert_id, count(*) as cases
    from current_cases
    anti join seen_dates
        on
            (current_cases.indicator, current_cases.unit, current_cases.direction)
            = (seen_dates.indicator, seen_dates.unit, seen_dates.direction)
            and discharged between first_day and last_day
    where direction = 'better' and not is_seen
    group by alert_id
)

select alert_id, closed_by_review, coalesce(sum(cases), 0)::bigint as unseen_cases
from closed
left join unseen using (alert_id)
group by all
