-- One row: the last days up to which admissions and deaths are known. Unless vladdb.toml says otherwise, both are the
-- extract's. The deaths input stops early if its last 90 days' rate would have given 10 more deaths by then. Fewer than
-- 10 deaths make no rate, so that of the whole extract stands in.
with sound as (
    select died_on from death_rows
    where fault is null
),

days as (
    select
        died_on,
        sum(count(*)) over (order by died_on range between interval 89 days preceding and current row) as recent
    from sound
    group by died_on
),

busiest as (
    select max(recent) as most from days
),

-- A late death with hardly any before it is a stray.
last_death as (
    select max(died_on) as last_died_on, arg_max(recent, died_on) as recent_deaths
    from days
    cross join busiest
    where 20 * recent >= most
),

usual as (
    select count(*) / (max(died_on) - least(min(died_on), min(first_discharged)) + 1) as usual_deaths_a_day
    from sound
    cross join extract_span
)

select
    coalesce(episodes_complete_to, covered_to) as admissions_known_to,
    last_died_on,
    if(recent_deaths >= 10, recent_deaths / 90, least(recent_deaths / 90, usual_deaths_a_day)) as deaths_a_day,
    coalesce(deaths_a_day * (coalesce(deaths_complete_to, admissions_known_to) - last_died_on) >= 10, false)
        as deaths_stop,
    coalesce(deaths_complete_to, if(deaths_stop, last_died_on, admissions_known_to)) as deaths_known_to
from settings
cross join extract_span
cross join last_death
cross join usual
