-- The whole extract, less the rows that are rejected for every indicator, by hospital and day of discharge.
select hospital, discharged, count(*) as episodes, count_if(died) as deaths
from episode_rows
where
    rowid not in (
        select episode_key from episode_faults
        where is_rejected_for_all
    )
group by all
