-- The whole extract, less its rejected rows, by hospital and month of discharge.
select
    hospital,
    date_trunc('month', discharged)::date as month,
    count(*) as episodes,
    min(discharged) as first_discharged,
    max(discharged) as last_discharged
from episode_ledger
where rowid not in (select episode_key from episode_faults)
group by all
