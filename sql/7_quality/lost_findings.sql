-- Episodes that an empty or unreadable value keeps out of a cohort. A unit that loses mostly deaths, or mostly
-- survivors, has a bent chart, so one that loses 5 or more, and 2% of its cases, is named.
with lost as (
    select indicator, unit, rule, count(*) as episodes
    from excluded_candidates
    inner join candidates using (case_key, indicator)
    inner join cohort_rules using (indicator, rule_order)
    where is_empty_value
    group by all
),

rejected_units as (
    select episode_key, units from rejected_episodes
    union all
    select episode_key, units from episodes
    semi join rejections using (episode_key)
),

rejected as (
    select indicator, (units::map (varchar, varchar))[unit_type] as unit, count(*) as episodes
    from rejections
    semi join procedures_rule using (indicator, episode_key)
    inner join rejected_units using (episode_key)
    inner join unit_definitions using (indicator)
    group by all
),

kept as (
    select indicator, unit, count(*) as cases from cases
    group by all
),

readable as (
    select written from code_dictionary
    where place = 1 and regexp_matches(code, '^([A-Z][0-9]|[0-9]{3,5}$)')
),

uncoded as (
    select hospital, count(*) as episodes, min(principal_diagnosis) as example
    from episodes
    anti join readable on principal_diagnosis = written
    where 'cohort.principal_diagnosis' in (select used_by from code_groups)
    group by hospital
)

select
    'empty_values' as kind,
    indicator,
    null::varchar as unit,
    sum(episodes)::bigint as affected,
    format('{:,} episodes are left out because {}.', affected, rule) as message
from lost
group by indicator, rule

union all

select
    'empty_values' as kind,
    indicator,
    unit,
    episodes as affected,
    format('{:,} of its episodes are left out because {}, against {:,} cases.', episodes, rule, coalesce(cases, 0))
        as message
from lost
left join kept using (indicator, unit)
where unit is not null and episodes >= greatest(5, cases / 50)

union all

select
    'rejected_episodes' as kind,
    indicator,
    unit,
    episodes as affected,
    format(
        '{:,} of its episodes that may be cases were rejected, against {:,} cases. See rejected_rows.',
        episodes, coalesce(cases, 0)
    ) as message
from rejected
left join kept using (indicator, unit)
where unit is not null and episodes >= greatest(5, cases / 50)

union all

select
    'no_principal_code' as kind,
    null as indicator,
    hospital as unit,
    episodes as affected,
    format(
        '{:,} episodes have a principal diagnosis that is empty or not a code{}, so no diagnosis''s cohort takes them.',
        episodes, coalesce(', such as "' || left(example, 40) || '"', '')
    ) as message
from uncoded
