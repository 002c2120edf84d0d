-- For one principal code (all, if the indicator names none), overall or in one year, a hospital has at most a tenth of
-- the 10 or more deaths that patients of the same risk have at other hospitals.
with by_year as (
    select
        indicator,
        hospital,
        -- An indicator of all diagnoses compares whole hospitals.
        case when cohort.principal_diagnosis is not null then left(principal_code, 3) end as stem,
        year(scored_cases.discharged) as in_year,
        min(scored_cases.discharged) as first_day,
        max(scored_cases.discharged) as last_day,
        count(*) as cases,
        sum(observed) as deaths,
        sum(exact_expected) as risks
    from scored_cases
    inner join candidates using (indicator, case_key)
    inner join cohort_definitions using (indicator)
    inner join outcome_descriptions using (indicator)
    where hospital is not null and event_name = 'deaths'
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
    select *, risks::double * (sum(deaths) over code - deaths) / nullif(sum(risks) over code - risks, 0) as usual_deaths
    from by_code
    window code as (partition by indicator, stem, in_year)
)

select
    indicator,
    hospital as unit,
    cases as affected,
    format(
        'Of its {:,} cases{}{}, {} ended in death. Patients like these at other hospitals would give {:.0f}, '
        || 'from {} to {}.',
        cases, coalesce(' coded ' || stem, ''), coalesce(' in ' || in_year, ''), deaths, usual_deaths,
        first_day, last_day
    ) as message,
    concat_ws(' ', stem, in_year) as subject,
    'Check how its deaths are coded.' as advice
from beside_peers
where usual_deaths >= 10 and deaths <= usual_deaths / 10
-- A single year is named only where the whole period passes.
qualify in_year is null or not bool_or(in_year is null) over (partition by indicator, hospital, stem)
