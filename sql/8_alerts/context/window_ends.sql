-- One row per alert found in this run, with the first and last episodes of its window, the run of cases that raised it.
-- Later steps use them to separate those cases from the unit's others. Dates alone would not do, because cases are in
-- order of discharge and then of episode_id, and a window can begin or end part of the way through a day.
select
    found_id,
    indicator,
    unit,
    from_date,
    to_date,
    min((discharged, episode_id)) as first_case,
    max((discharged, episode_id)) as last_case
from found_alerts
inner join found_episodes using (found_id)
group by all
