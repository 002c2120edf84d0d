-- The episodes of every month from the extract's first to its last, with or without any.
with filled as (
    select month, sum(episodes) as episodes, sum(deaths) as deaths from hospital_months
    group by month
),

span as (
    select unnest(generate_series(min(month), max(month), interval 1 month))::date as month from filled
)

select month, coalesce(episodes, 0) as episodes, coalesce(deaths, 0) as deaths
from span
left join filled using (month)
