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

rejected as (
    select indicator, unit, count(*) as episodes
    from left_out_episodes
    where doubt = 'rejected'
    group by all
),

kept as (
    select indicator, unit, sum(cases)::bigint as cases from unit_hospitals
    group by all
),

uncoded as (
    select hospital, count(*) as episodes, min(principal_diagnosis) as example
    from uncoded_episodes
    where not is_icd9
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
        '{:,} of its episodes that may be cases could not be read, against {:,} cases.',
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
