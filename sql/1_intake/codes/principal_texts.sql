-- Each way in which the extract writes a principal diagnosis, an empty one included, and the episodes that have it. A
-- rejected row's is here too, since it tells the cohorts that the row is missing from.
with written as (
    select principal_diagnosis, 1 as episodes from episodes
    union all
    select principal_diagnosis, 0 as episodes from rejected_episodes
)

select principal_diagnosis, sum(episodes)::bigint as episodes
from written
group by principal_diagnosis
