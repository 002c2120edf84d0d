-- One row per episode that an indicator may use. Some have a value that is spoilt: see episode_faults.
with listed as (
    select rowid as episode_key, episode_id, hospital, discharged, died, unnest(details) as detail
    from episode_rows
    where details is not null
),

kept as (
    select * exclude (detail), unnest(detail) from listed  -- noqa: AL03
)

select * exclude (unreadable) replace (case when age between 0 and 125 then age end as age)
from kept
where
    episode_key not in (
        select episode_key from episode_faults
        where is_rejected_for_all
    )
