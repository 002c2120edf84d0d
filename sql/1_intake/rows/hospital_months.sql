-- The whole extract, less the rows that are rejected for every indicator, by hospital and month of discharge.
select
    hospital,
    date_trunc('month', discharged)::date as month,
    count(*) as episodes,
    min(discharged) as first_discharged,
    max(discharged) as last_discharged
from episode_rows
where
    rowid not in (
        select episode_key from episode_faults
        where is_rejected_for_all
    )
group by all
