-- One row per sound episode that an indicator may use.
with kept as (
    select rowid as episode_key, episode_id, hospital, discharged, unnest(details[1])  -- noqa: AL03
    from episode_ledger
    where details is not null
)

select * exclude (fault)
from kept
anti join episode_faults using (episode_key)
