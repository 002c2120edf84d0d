-- Deaths that look misrecorded: almost none where patients like these have many elsewhere, or contradicted by other
-- records.
with by_year as (
    select
        indicator,
        hospital,
        -- An indicator of all diagnoses compares whole hospitals.
        case when cohort.principal_diagnosis is not null then left(principal_code, 3) end as stem,
        year(cases.discharged) as in_year,
        min(cases.discharged) as first_day,
        max(cases.discharged) as last_day,
        count(*) as cases,
        sum(cases.observed) as deaths,
        sum(exact_expected) as risks
    from cases
    inner join scored_cases using (indicator, case_key)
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
    select
        indicator,
        hospital,
        stem,
        in_year,
        min(first_day) as first_day,
        max(last_day) as last_day,
        sum(cases)::bigint as cases,
        sum(deaths)::bigint as deaths,
        sum(risks) as risks
    from by_year
    group by indicator, hospital, stem, rollup (in_year)
),

beside_peers as (
    select
        *,
        risks::double * (sum(deaths) over code - deaths) / nullif(sum(risks) over code - risks, 0) as usual_deaths
    from by_code
    window code as (partition by indicator, stem, in_year)
)

select
    'few_deaths' as kind,
    indicator,
    hospital as unit,
    cases as affected,
    format(
        'Of its {:,} cases{}{}, {} ended in death. Patients like these at other hospitals would give {:.0f}, '
        || 'from {} to {}.',
        cases, coalesce(' coded ' || stem, ''), coalesce(' in ' || in_year, ''), deaths, usual_deaths, first_day, last_day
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
