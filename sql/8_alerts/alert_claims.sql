-- Each stored alert claims the found alert that shares most of its episodes, if that is at least half of the smaller
-- of the two. Of several claims on one, the id that carries on is an active alert's, then a reviewed one's.
with found as (
    select group_id, indicator, unit, direction, episode_id
    from found_episodes
    inner join found_alerts using (group_id)
),

shared as (
    select alert_id, group_id, count(*) as episodes
    from stored_alert_episodes
    inner join stored_alerts using (alert_id)
    inner join found using (indicator, unit, direction, episode_id)
    group by all
),

matches as (
    select alert_id, group_id, episodes, state, alert_id in (select alert_id from stored_reviews) as reviewed
    from shared
    inner join stored_alerts using (alert_id)
    inner join found_alerts using (group_id)
    where 2 * episodes >= least(stored_alerts.cases, found_alerts.to_case - found_alerts.from_case + 1)
),

-- When a merge comes undone, the alert that was merged away gets its own part back.
beside_merged as (
    select *, state <> 'merged' and bool_or(state = 'merged') over (partition by group_id) as was_merged_in
    from matches
),

claims as (
    select * from beside_merged
    qualify row_number() over (partition by alert_id order by was_merged_in asc, episodes desc, group_id asc) = 1
)

select
    alert_id,
    group_id,
    first_value(alert_id) over (
        partition by group_id order by state = 'active' desc, reviewed desc, episodes desc, alert_id asc
    ) as continued_id
from claims
