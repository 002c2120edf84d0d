-- One row: the size of the extract and the dates that it covers.
select
    (select count(*) from episode_ledger) as rows_read,
    coalesce(sum(episodes), 0)::bigint as sound_episodes,
    min(first_discharged) as first_discharged,
    max(last_discharged) as last_discharged
from hospital_months
