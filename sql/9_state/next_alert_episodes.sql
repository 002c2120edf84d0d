-- Each alert's episodes when it was last active, by which a later run knows it again.
select alert_id, episode_id
from found_episodes
inner join active_alerts using (group_id)

union all

select alert_id, episode_id
from stored_alert_episodes
anti join active_alerts using (alert_id)
