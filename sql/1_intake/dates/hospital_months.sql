-- The same by month: see hospital_days.
select
    hospital,
    date_trunc('month', discharged)::date as month,
    sum(episodes)::bigint as episodes,
    sum(deaths)::bigint as deaths,
    min(discharged) as first_discharged,
    max(discharged) as last_discharged
from hospital_days
group by all
