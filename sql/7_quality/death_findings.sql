-- Deaths that look misrecorded: almost none where a principal code brings many elsewhere, or before a later admission.
with by_year as (
    select
        indicator,
        hospital,
        left(principal_code, 3) as stem,
        year(discharged) as in_year,
        count(died) as episodes,
        count_if(died) as deaths
    from candidates
    inner join episode_coding using (episode_key)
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
        'Of its {:,} episodes coded {}{}, {} ended in death, where other hospitals'' rate would give {:.0f}. '
        || 'Check how its deaths are coded.',
        episodes, stem, coalesce(' in ' || in_year, ''), deaths, usual_deaths
    ) as message
from beside_peers
where usual_deaths >= 10 and deaths <= usual_deaths / 10
-- A single year is named only where the whole period passes.
qualify in_year is null or not bool_or(in_year is null) over (partition by indicator, hospital, stem)

union all

select
    'admitted_after_death' as kind,
    null as indicator,
    hospital as unit,
    count(*) as affected,
    format(
        '{:,} episodes began after the patient''s recorded death, such as {}. Check patient_id and the dates.',
        count(*), min(episode_id)
    ) as message
from episodes
inner join patient_deaths using (patient_id)
where admitted > died_on
group by hospital
