-- Months that look missing or incomplete. A month is missing from a hospital if its share of the extract would have
-- given it 7 episodes or more, which chance leaves empty once in a thousand times. A hospital that no indicator
-- concerns is passed over.
with filled as (
    select month, sum(episodes) as episodes from hospital_months
    group by month
),

span as (
    select unnest(generate_series(min(month), max(month), interval 1 month))::date as month from filled
),

calendar as (
    select month, coalesce(episodes, 0) as episodes
    from span
    left join filled using (month)
),

hospitals as (
    select hospital, min(month) as first_month, sum(hospital_months.episodes) / sum(filled.episodes) as share
    from hospital_months
    inner join filled using (month)
    where hospital in (select hospital from candidates)
    group by hospital
),

gaps as (
    select hospital, month
    from hospitals
    inner join calendar on month > first_month
    anti join hospital_months using (hospital, month)
    where share * episodes >= 7

    union all

    select null as hospital, month
    from calendar
    qualify
        episodes = 0
        and max(episodes) over (order by month rows 12 preceding) >= 20
        and max(episodes) over (order by month desc rows 12 preceding) >= 20
),

ending as (
    select *, median(episodes) over (order by month rows between 6 preceding and 1 preceding) as usual
    from calendar
    qualify month = max(month) over ()
)

select
    'missing_months' as kind,
    null::varchar as indicator,
    hospital as unit,
    count(*) as affected,
    format(
        'No episodes were discharged in {}.',
        string_agg(strftime(month, '%Y-%m'), ', ' order by month)
    ) as message
from gaps
group by hospital

union all

select
    'incomplete_last_month' as kind,
    null as indicator,
    null as unit,
    episodes::bigint as affected,
    format(
        'The last month, {}, has {:,} episodes against a usual {:,}. Its results may change.',
        strftime(month, '%Y-%m'), episodes::bigint, usual::bigint
    ) as message
from ending
where episodes < 0.75 * usual and episodes < usual - 3 * sqrt(usual)
