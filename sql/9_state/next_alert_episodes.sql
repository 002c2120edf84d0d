-- The cases that each alert has held.
select * from alert_episodes
