-- Deaths that look misrecorded: almost none where a principal code brings many elsewhere, or contradicted by other
-- records.
with by_year as (
    select
        indicator,
        hospital,
        -- An indicator of all diagnoses compares whole hospitals.
        case when cohort.principal_diagnosis is not null then left(principal_code, 3) end as stem,
        year(discharged) as in_year,
        count(died) as episodes,
        count_if(died) as deaths
    from candidates
    inner join cohort_definitions using (indicator)
    where
        hospital is not null
        and indicator in (
            select indicator from outcome_descriptions
            where event_name = 'deaths'
        )
    group by all
),

by_code as (
    select indicator, hospital, stem, in_year, sum(episodes)::bigint as episodes, sum(deaths) as deaths
    from by_year
    group by indicator, hospital, stem, rollup (in_year)
),

beside_peers as (
    select
        *,
        episodes * (sum(deaths) over code - deaths) / nullif(sum(episodes) over code - episodes, 0) as usual_deaths
    from by_code
    window code as (partition by indicator, stem, in_year)
)

select
    'few_deaths' as kind,
    indicator,
    hospital as unit,
    episodes as affected,
    format(
        'Of its {:,} episodes{}{}, {} ended in death, where other hospitals'' rate would give {:.0f}.',
        episodes, coalesce(' coded ' || stem, ''), coalesce(' in ' || in_year, ''), deaths, usual_deaths
    ) as message
from beside_peers
where usual_deaths >= 10 and deaths <= usual_deaths / 10
-- A single year is named only where the whole period passes.
qualify in_year is null or not bool_or(in_year is null) over (partition by indicator, hospital, stem)

union all

select
    kind,
    null as indicator,
    hospital as unit,
    count(*) as affected,
    format('{:,} of its episodes, such as {}, {}.', count(*), min(episode_id), fault) as message
from contradicted_deaths
group by kind, hospital, fault
