-- The whole extract has a gap, or a hospital has no episode in a month that should have given it 7 or more, which
-- chance leaves empty once in a thousand times. A hospital that no indicator concerns is passed over.
with hospitals as (
    select hospital, min(month) as first_month, sum(hospital_months.episodes) / sum(extract_months.episodes) as share
    from hospital_months
    inner join extract_months using (month)
    where hospital in (select hospital from candidates)
    group by hospital
),

gaps as (
    select hospital, month
    from hospitals
    inner join extract_months on month > first_month
    anti join hospital_months using (hospital, month)
    where share * episodes >= 7

    union all

    select null as hospital, month
    from extract_months
    qualify
        episodes = 0
        and max(episodes) over (order by month rows 12 preceding) >= 20
        and max(episodes) over (order by month desc rows 12 preceding) >= 20
)

select
    hospital as unit,
    count(*) as affected,
    format('No episodes were discharged in {}.', string_agg(strftime(month, '%Y-%m'), ', ' order by month)) as message,
    strftime(max(month), '%Y-%m') as subject,
    'Check that all were sent.' as advice
from gaps
group by hospital
