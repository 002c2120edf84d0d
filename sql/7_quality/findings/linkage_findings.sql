-- What limits the linking of episodes to each other, to diagnoses and to deaths.
with longest_look_backs as (
    select indicator, max(look_back_years) as years from code_lists
    group by indicator
),

look_backs as (
    select indicator, years, count(*) as cases
    from cases
    inner join longest_look_backs using (indicator)
    cross join extract_span
    where admitted - to_years(years) < date_trunc('month', first_discharged)
    group by all
),

matched_deaths as (
    select count(*) as deaths, count_if(patient_id in (select patient_id from episodes)) as matched
    from death_rows
    where
        fault is null
        and exists (
            select 1 from outcome_descriptions
            where outcome_kind = 'death_within'
        )
),

other_stays as (
    select
        same_day_return,
        (sum(stays) - count(*))::bigint as joined,
        count_if(spell > 1 and is_transfer) as transfers,
        count_if(spell > 1 and is_readmission and is_same_day) as same_day
    from spells
    group by same_day_return
)

select
    'short_look_back' as kind,
    indicator,
    null::varchar as unit,
    cases as affected,
    format(
        'The extract starts too late for the {}-year look-back of {:,} cases, so their history is incomplete.',
        years, cases
    ) as message
from look_backs

union all

select
    kind,
    null as indicator,
    hospital as unit,
    count(distinct episode_key) as affected,
    format('{:,} of its episodes, such as {}, {}.', affected, min(episode_id), fault) as message
from doubtful_links
inner join linked_candidates using (indicator, case_key)
where file <> 'deaths_contradicted' -- Those are in death_findings, whatever the indicators.
group by kind, hospital, fault

union all

select
    'repeated_episodes' as kind,
    indicator,
    hospital as unit,
    count(*) as affected,
    format(
        '{:,} of its cases, such as {}, have the patient and dates of another. Each copy counts.',
        count(*), min(episode_id)
    ) as message
from repeated_cases
group by indicator, hospital
having count(*) >= 5

union all

select
    'unlinked_diagnoses' as kind,
    null as indicator,
    null as unit,
    diagnoses as affected,
    format('{:,} rows of the diagnoses input name an episode_id that is not in the episodes.', diagnoses) as message
from unlinked_rows
where diagnoses > 0

union all

select
    'unlinked_deaths' as kind,
    null as indicator,
    null as unit,
    (deaths - matched)::bigint as affected,
    format(
        'Only {:,} of the {:,} rows of the death records match a patient in the extract. If identifiers are written '
        || 'differently in the two, deaths after discharge are being missed.',
        coalesce(matched, 0)::bigint, deaths
    ) as message
from matched_deaths
where
    coalesce(matched, 0) <= deaths / 2
    and exists (
        select 1 from outcome_descriptions
        where outcome_kind = 'death_within'
    )

union all

select
    'stays_not_readmissions' as kind,
    indicator,
    null as unit,
    (joined + transfers + if(outcome.overnight_only, same_day, 0))::bigint as affected,
    format(
        'Among these patients'' stays, {:,} overlap or follow straight on from another and are joined to it, and {:,} '
        || 'more are transfers in{}. None counts as a readmission.',
        joined,
        transfers::bigint,
        if(outcome.overnight_only, format('; {:,} end on the day they begin', same_day::bigint), '')
    ) as message
from other_stays
inner join outcome_definitions on same_day_return = (outcome.same_day_return is true)
where outcome.kind = 'readmission' and joined + transfers + if(outcome.overnight_only, same_day, 0) > 0
