-- Where the dates that the inputs cover are in doubt.
with strays as (
    select sum(episodes)::bigint as episodes, covered_from, covered_to
    from hospital_months
    cross join extract_span
    where hospital_months.first_discharged not between covered_from and covered_to
    group by covered_from, covered_to, extract_span.first_discharged, extract_span.last_discharged
    -- Thin months with no gap between them are a patchy history, or a last month that has just begun.
    having
        count(distinct month) < date_diff('month', extract_span.first_discharged, covered_from)
        + date_diff('month', covered_to, extract_span.last_discharged)
)

select
    'stray_dates' as kind,
    null::varchar as indicator,
    null::varchar as unit,
    episodes as affected,
    format(
        'The extract is taken to cover {} to {}. Outside that, nearly empty months hold {:,} of its episodes. '
        || 'Check their dates.',
        covered_from, covered_to, episodes
    ) as message
from strays

union all

select
    'deaths_stop_early' as kind,
    indicator,
    null as unit,
    null as affected,
    format(
        'The death records stop on {}, well before {}. {}',
        last_died_on,
        coalesce(deaths_complete_to, admissions_known_to),
        if(
            deaths_complete_to is null,
            'Follow-up ends there.',
            'Later deaths are being counted as survivors.'
        )
    ) as message
from follow_up_ends
cross join settings
cross join outcome_descriptions
where deaths_stop and outcome_kind = 'death_within'

union all

select
    'open_stays' as kind,
    indicator,
    null as unit,
    null as affected,
    format(
        'Patients still in hospital on {} are not in the extract, so the last weeks show too few readmissions.',
        admissions_known_to
    ) as message
from follow_up_ends
cross join settings
cross join outcome_descriptions
where episodes_complete_to is null and outcome_kind = 'readmission'
