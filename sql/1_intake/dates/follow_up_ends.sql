-- One row: the days over which admissions and deaths are known. Unless vladdb.toml says otherwise, they are the
-- extract's. The deaths input stops early if its last 90 days' rate would have given 10 more deaths by then, and starts
-- late likewise. Fewer than 10 deaths make no rate, so at the end that of the whole extract stands in.
-- Follow-up also ends before any last months of the register that are still filling up: see late_months.
-- A stay is in the extract only once it has ended, so later stays are known only as far back as 99 in 100 last.
with sound as (
    select died_on from death_rows
    where fault is null
),

days as (
    select
        died_on,
        sum(count(*)) over (order by died_on range between interval 89 days preceding and current row) as recent,
        sum(count(*)) over (order by died_on range between current row and interval 89 days following) as coming,
        lead(died_on) over (order by died_on) as next_died_on
    from sound
    group by died_on
),

busiest as (
    select max(recent) as most from days
),

-- A death with hardly any beside it is a stray.
first_death as (
    select
        arg_min(coming, died_on) as first_deaths,
        -- Registers begin with a month, unless its first days should have had five deaths.
        min(died_on) - if(first_deaths / 90 * (day(min(died_on)) - 1) < 5, day(min(died_on)) - 1, 0)::integer
            as first_day
    from days
    cross join busiest
    where 20 * coming >= most and next_died_on - died_on <= greatest(31, 900 / most)
),

long_stays as (
    select least(quantile_disc(discharged - admitted, 0.99), 90)::integer as long_stay
    from episodes
    where exists (select 1 from linking_indicators)
),

last_death as (
    select max(died_on) as last_died_on, arg_max(recent, died_on) as recent_deaths
    from days
    cross join busiest
    where 20 * recent >= most
),

filling_up as (
    select min(month) - 1 as last_full_day from late_months
    where input = 'deaths'
),

usual as (
    select count(*) / (max(died_on) - least(min(died_on), min(first_discharged)) + 1) as usual_deaths_a_day
    from sound
    cross join extract_span
)

select
    coalesce(episodes_complete_to, covered_to) as admissions_known_to,
    coalesce(episodes_complete_to, covered_to - coalesce(long_stay, 0)) as stays_known_to,
    coalesce(
        deaths_complete_from,
        case when first_deaths >= 10 and first_deaths / 90 * (first_day - covered_from) >= 10 then first_day end
    ) as deaths_known_from,
    last_died_on,
    if(recent_deaths >= 10, recent_deaths / 90, least(recent_deaths / 90, usual_deaths_a_day)) as deaths_a_day,
    coalesce(deaths_a_day * (least(deaths_complete_to, admissions_known_to) - last_died_on) >= 10, false)
        as deaths_stop,
    if(deaths_stop, last_died_on, coalesce(deaths_complete_to, admissions_known_to)) as deaths_end,
    -- A register that stops within a month leaves that month thin, but is whole until then.
    deaths_complete_to is null and last_full_day
    < date_trunc('month', deaths_end)::date - deaths_stop::integer as deaths_thin,
    if(deaths_thin, last_full_day, deaths_end) as deaths_known_to
from settings
cross join extract_span
cross join first_death
cross join last_death
cross join long_stays
cross join usual
cross join filling_up
